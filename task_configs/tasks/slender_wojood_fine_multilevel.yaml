task: slender_wojood_fine_multilevel
dataset: wojood_fine
format: multilevel
constraint: free
class: !function slender_tasks.harness.task.EntityTask
