task: slender_masakhaner_ibo_csv_grounded
dataset: masakhaner_ibo
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
