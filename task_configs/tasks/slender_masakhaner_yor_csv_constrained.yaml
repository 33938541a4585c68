task: slender_masakhaner_yor_csv_constrained
dataset: masakhaner_yor
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
