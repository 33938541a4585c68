task: slender_masakhaner_hau_csv_grounded
dataset: masakhaner_hau
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
