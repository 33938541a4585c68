task: slender_wojood_fine_nested
dataset: wojood_fine_nested
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
