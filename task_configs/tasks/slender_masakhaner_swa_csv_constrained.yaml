task: slender_masakhaner_swa_csv_constrained
dataset: masakhaner_swa
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
