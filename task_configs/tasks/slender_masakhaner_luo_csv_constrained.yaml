task: slender_masakhaner_luo_csv_constrained
dataset: masakhaner_luo
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
