task: slender_wojood_gaza_nested_json_constrained
dataset: wojood_gaza_nested
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
