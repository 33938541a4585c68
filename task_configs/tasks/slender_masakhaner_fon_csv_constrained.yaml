task: slender_masakhaner_fon_csv_constrained
dataset: masakhaner_fon
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
