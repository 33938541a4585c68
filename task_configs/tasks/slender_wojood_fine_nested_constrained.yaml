task: slender_wojood_fine_nested_constrained
dataset: wojood_fine_nested
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
