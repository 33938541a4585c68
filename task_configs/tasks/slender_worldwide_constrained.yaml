task: slender_worldwide_constrained
dataset: worldwide
format: slender
constraint: constrained
class: !function slender_tasks.harness.group.PooledGroup
