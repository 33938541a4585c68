task: slender_masakhaner_csv
dataset: masakhaner
format: csv
constraint: free
class: !function slender_tasks.harness.group.PooledGroup
