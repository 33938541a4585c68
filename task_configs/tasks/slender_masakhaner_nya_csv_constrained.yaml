task: slender_masakhaner_nya_csv_constrained
dataset: masakhaner_nya
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
