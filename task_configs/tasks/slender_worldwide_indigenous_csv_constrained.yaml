task: slender_worldwide_indigenous_csv_constrained
dataset: worldwide_indigenous
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
