task: slender_wojood_sample_nested_slender_constrained
dataset: wojood_sample_nested
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
