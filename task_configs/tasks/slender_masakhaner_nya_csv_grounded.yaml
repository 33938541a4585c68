task: slender_masakhaner_nya_csv_grounded
dataset: masakhaner_nya
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
