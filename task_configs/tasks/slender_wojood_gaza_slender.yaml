task: slender_wojood_gaza_slender
dataset: wojood_gaza
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
