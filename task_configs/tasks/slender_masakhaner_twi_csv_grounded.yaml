task: slender_masakhaner_twi_csv_grounded
dataset: masakhaner_twi
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
