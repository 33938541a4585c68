task: slender_wojood_fine_json_constrained
dataset: wojood_fine
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
