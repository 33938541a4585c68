task: slender_worldwide_latam
dataset: worldwide_latam
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
