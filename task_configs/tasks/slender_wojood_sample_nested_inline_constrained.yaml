task: slender_wojood_sample_nested_inline_constrained
dataset: wojood_sample_nested
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
