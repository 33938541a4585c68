task: slender_demo_arabic
dataset: demo_arabic
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
