task: slender_wojood_sample_nested
dataset: wojood_sample_nested
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
