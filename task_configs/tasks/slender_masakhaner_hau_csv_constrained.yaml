task: slender_masakhaner_hau_csv_constrained
dataset: masakhaner_hau
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
