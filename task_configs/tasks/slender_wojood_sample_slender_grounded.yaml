task: slender_wojood_sample_slender_grounded
dataset: wojood_sample
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
