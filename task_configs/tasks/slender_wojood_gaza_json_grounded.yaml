task: slender_wojood_gaza_json_grounded
dataset: wojood_gaza
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
