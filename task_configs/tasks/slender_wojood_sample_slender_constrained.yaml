task: slender_wojood_sample_slender_constrained
dataset: wojood_sample
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
