task: slender_worldwide_middle_east_csv_grounded
dataset: worldwide_middle_east
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
