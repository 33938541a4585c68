task: slender_wojood_sample_nested_slender_grounded
dataset: wojood_sample_nested
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
