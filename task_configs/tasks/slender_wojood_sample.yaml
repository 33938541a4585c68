task: slender_wojood_sample
dataset: wojood_sample
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
