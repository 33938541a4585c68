task: slender_wojood_sample_inline_grounded
dataset: wojood_sample
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
