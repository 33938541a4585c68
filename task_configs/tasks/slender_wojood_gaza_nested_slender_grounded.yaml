task: slender_wojood_gaza_nested_slender_grounded
dataset: wojood_gaza_nested
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
