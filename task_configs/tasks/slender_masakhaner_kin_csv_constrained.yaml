task: slender_masakhaner_kin_csv_constrained
dataset: masakhaner_kin
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
