task: slender_worldwide_asia_csv_grounded
dataset: worldwide_asia
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
