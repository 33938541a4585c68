task: slender_wojood_sample_constrained
dataset: wojood_sample
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
