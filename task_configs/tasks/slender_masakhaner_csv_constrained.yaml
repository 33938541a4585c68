task: slender_masakhaner_csv_constrained
dataset: masakhaner
format: csv
constraint: constrained
class: !function slender_tasks.harness.group.PooledGroup
