task: slender_worldwide
dataset: worldwide
format: slender
constraint: free
class: !function slender_tasks.harness.group.PooledGroup
