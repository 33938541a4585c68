task: slender_wojood_gaza_inline_constrained
dataset: wojood_gaza
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
