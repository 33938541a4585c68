task: slender_wojood_sample_nested_grounded
dataset: wojood_sample_nested
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
