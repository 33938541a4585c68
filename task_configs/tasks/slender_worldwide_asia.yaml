task: slender_worldwide_asia
dataset: worldwide_asia
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
