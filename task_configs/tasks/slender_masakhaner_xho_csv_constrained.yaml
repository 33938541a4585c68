task: slender_masakhaner_xho_csv_constrained
dataset: masakhaner_xho
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
