task: slender_masakhaner_swa_csv_grounded
dataset: masakhaner_swa
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
