task: slender_masakhaner_tsn_csv_grounded
dataset: masakhaner_tsn
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
