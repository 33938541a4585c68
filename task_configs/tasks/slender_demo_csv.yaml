task: slender_demo_csv
dataset: demo
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
