task: slender_masakhaner_twi_csv_constrained
dataset: masakhaner_twi
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
