task: slender_wojood_fine_inline
dataset: wojood_fine
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
