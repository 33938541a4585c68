task: slender_worldwide_africa_inline
dataset: worldwide_africa
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
