task: slender_masakhaner_ibo_csv_constrained
dataset: masakhaner_ibo
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
