task: slender_masakhaner_mos_csv_constrained
dataset: masakhaner_mos
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
