task: slender_wojood_fine_json_grounded
dataset: wojood_fine
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
