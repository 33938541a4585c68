task: slender_wojood_gaza_nested_constrained
dataset: wojood_gaza_nested
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
