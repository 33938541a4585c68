task: slender_masakhaner_kin_csv_grounded
dataset: masakhaner_kin
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
