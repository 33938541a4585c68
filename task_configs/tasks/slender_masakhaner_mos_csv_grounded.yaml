task: slender_masakhaner_mos_csv_grounded
dataset: masakhaner_mos
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
