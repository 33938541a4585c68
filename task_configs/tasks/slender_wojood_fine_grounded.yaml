task: slender_wojood_fine_grounded
dataset: wojood_fine
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
