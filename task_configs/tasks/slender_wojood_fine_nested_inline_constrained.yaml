task: slender_wojood_fine_nested_inline_constrained
dataset: wojood_fine_nested
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
