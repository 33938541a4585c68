task: slender_masakhaner_zul_csv_constrained
dataset: masakhaner_zul
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
