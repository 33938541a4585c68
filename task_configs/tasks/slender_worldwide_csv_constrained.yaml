task: slender_worldwide_csv_constrained
dataset: worldwide
format: csv
constraint: constrained
class: !function slender_tasks.harness.group.PooledGroup
