task: slender_worldwide_grounded
dataset: worldwide
format: slender
constraint: grounded
class: !function slender_tasks.harness.group.PooledGroup
