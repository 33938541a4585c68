task: slender_wojood_gaza
dataset: wojood_gaza
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
