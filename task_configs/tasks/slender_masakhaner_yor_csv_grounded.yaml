task: slender_masakhaner_yor_csv_grounded
dataset: masakhaner_yor
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
