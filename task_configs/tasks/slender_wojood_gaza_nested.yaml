task: slender_wojood_gaza_nested
dataset: wojood_gaza_nested
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
