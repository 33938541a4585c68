task: slender_wojood_gaza_json_constrained
dataset: wojood_gaza
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
