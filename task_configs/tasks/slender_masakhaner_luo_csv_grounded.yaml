task: slender_masakhaner_luo_csv_grounded
dataset: masakhaner_luo
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
