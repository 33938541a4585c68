task: slender_masakhaner_zul_csv_grounded
dataset: masakhaner_zul
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
