task: slender_wojood_fine_slender
dataset: wojood_fine
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
