task: slender_kept_json_grounded
dataset: kept
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
