task: slender_wojood_gaza_nested_grounded
dataset: wojood_gaza_nested
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
