task: slender_demo
dataset: demo
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
