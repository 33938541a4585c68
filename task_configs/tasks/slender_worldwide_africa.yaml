task: slender_worldwide_africa
dataset: worldwide_africa
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
