task: slender_wojood_sample_nested_inline_grounded
dataset: wojood_sample_nested
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
