task: slender_demo_csv_constrained
dataset: demo
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
