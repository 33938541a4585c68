task: slender_wojood_gaza_multilevel
dataset: wojood_gaza
format: multilevel
constraint: free
class: !function slender_tasks.harness.task.EntityTask
