task: slender_kept_csv_grounded
dataset: kept
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
