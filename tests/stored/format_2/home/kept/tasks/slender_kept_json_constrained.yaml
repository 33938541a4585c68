task: slender_kept_json_constrained
dataset: kept
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
