task: slender_worldwide_indigenous_csv_grounded
dataset: worldwide_indigenous
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
