task: slender_masakhaner_tsn_csv_constrained
dataset: masakhaner_tsn
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
