task: slender_wojood_fine_nested_grounded
dataset: wojood_fine_nested
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
