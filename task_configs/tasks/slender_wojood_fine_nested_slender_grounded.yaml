task: slender_wojood_fine_nested_slender_grounded
dataset: wojood_fine_nested
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
