task: slender_masakhaner
dataset: masakhaner
format: slender
constraint: free
class: !function slender_tasks.harness.group.PooledGroup
