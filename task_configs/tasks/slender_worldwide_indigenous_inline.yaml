task: slender_worldwide_indigenous_inline
dataset: worldwide_indigenous
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
