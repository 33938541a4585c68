task: slender_masakhaner_wol_csv_grounded
dataset: masakhaner_wol
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
