task: slender_worldwide_middle_east_csv_constrained
dataset: worldwide_middle_east
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
