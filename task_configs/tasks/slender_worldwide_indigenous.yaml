task: slender_worldwide_indigenous
dataset: worldwide_indigenous
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
