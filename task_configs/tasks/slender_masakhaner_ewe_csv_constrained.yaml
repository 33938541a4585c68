task: slender_masakhaner_ewe_csv_constrained
dataset: masakhaner_ewe
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
