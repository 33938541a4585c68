task: slender_wojood_sample_inline_constrained
dataset: wojood_sample
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
