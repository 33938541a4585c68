task: slender_wojood_fine_nested_json_grounded
dataset: wojood_fine_nested
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
