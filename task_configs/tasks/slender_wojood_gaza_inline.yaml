task: slender_wojood_gaza_inline
dataset: wojood_gaza
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
