task: slender_wojood_gaza_nested_inline_constrained
dataset: wojood_gaza_nested
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
