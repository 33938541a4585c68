task: slender_worldwide_africa_csv_constrained
dataset: worldwide_africa
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
