task: slender_masakhaner_xho_csv_grounded
dataset: masakhaner_xho
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
