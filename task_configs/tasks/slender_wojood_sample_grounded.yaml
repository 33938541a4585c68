task: slender_wojood_sample_grounded
dataset: wojood_sample
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
