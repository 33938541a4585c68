task: slender_wojood_sample_nested_constrained
dataset: wojood_sample_nested
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
