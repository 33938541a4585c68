task: slender_worldwide_asia_csv_constrained
dataset: worldwide_asia
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
