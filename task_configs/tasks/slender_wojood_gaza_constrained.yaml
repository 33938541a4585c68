task: slender_wojood_gaza_constrained
dataset: wojood_gaza
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
