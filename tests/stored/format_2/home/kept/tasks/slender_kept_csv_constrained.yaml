task: slender_kept_csv_constrained
dataset: kept
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
