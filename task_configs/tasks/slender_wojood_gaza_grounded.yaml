task: slender_wojood_gaza_grounded
dataset: wojood_gaza
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
