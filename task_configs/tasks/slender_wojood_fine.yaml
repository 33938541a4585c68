task: slender_wojood_fine
dataset: wojood_fine
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
