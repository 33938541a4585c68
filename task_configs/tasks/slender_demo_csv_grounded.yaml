task: slender_demo_csv_grounded
dataset: demo
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
