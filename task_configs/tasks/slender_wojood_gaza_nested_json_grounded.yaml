task: slender_wojood_gaza_nested_json_grounded
dataset: wojood_gaza_nested
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
