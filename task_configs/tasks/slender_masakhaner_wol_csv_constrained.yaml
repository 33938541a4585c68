task: slender_masakhaner_wol_csv_constrained
dataset: masakhaner_wol
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
