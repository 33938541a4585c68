task: slender_worldwide_africa_csv_grounded
dataset: worldwide_africa
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
