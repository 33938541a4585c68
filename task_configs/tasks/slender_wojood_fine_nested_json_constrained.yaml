task: slender_wojood_fine_nested_json_constrained
dataset: wojood_fine_nested
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
