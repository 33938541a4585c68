task: slender_wojood_fine_slender_constrained
dataset: wojood_fine
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
