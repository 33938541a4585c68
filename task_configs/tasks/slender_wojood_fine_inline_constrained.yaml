task: slender_wojood_fine_inline_constrained
dataset: wojood_fine
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
