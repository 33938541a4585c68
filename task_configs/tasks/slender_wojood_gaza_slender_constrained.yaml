task: slender_wojood_gaza_slender_constrained
dataset: wojood_gaza
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
