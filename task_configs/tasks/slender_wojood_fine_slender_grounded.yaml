task: slender_wojood_fine_slender_grounded
dataset: wojood_fine
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
