task: slender_kept
dataset: kept
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
