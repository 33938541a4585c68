task: slender_masakhaner_csv_grounded
dataset: masakhaner
format: csv
constraint: grounded
class: !function slender_tasks.harness.group.PooledGroup
