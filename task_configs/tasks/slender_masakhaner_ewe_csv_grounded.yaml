task: slender_masakhaner_ewe_csv_grounded
dataset: masakhaner_ewe
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
