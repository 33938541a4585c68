task: slender_wojood_fine_constrained
dataset: wojood_fine
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
