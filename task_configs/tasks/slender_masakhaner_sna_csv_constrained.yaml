task: slender_masakhaner_sna_csv_constrained
dataset: masakhaner_sna
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
