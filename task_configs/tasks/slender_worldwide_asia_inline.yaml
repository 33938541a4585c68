task: slender_worldwide_asia_inline
dataset: worldwide_asia
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
