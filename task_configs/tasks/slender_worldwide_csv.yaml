task: slender_worldwide_csv
dataset: worldwide
format: csv
constraint: free
class: !function slender_tasks.harness.group.PooledGroup
