task: slender_masakhaner_fon_csv_grounded
dataset: masakhaner_fon
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
