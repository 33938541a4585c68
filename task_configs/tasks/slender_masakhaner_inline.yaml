task: slender_masakhaner_inline
dataset: masakhaner
format: inline
constraint: free
class: !function slender_tasks.harness.group.PooledGroup
