task: slender_worldwide_csv_grounded
dataset: worldwide
format: csv
constraint: grounded
class: !function slender_tasks.harness.group.PooledGroup
