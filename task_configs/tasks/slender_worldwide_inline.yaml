task: slender_worldwide_inline
dataset: worldwide
format: inline
constraint: free
class: !function slender_tasks.harness.group.PooledGroup
