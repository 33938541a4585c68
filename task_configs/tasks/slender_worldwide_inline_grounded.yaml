task: slender_worldwide_inline_grounded
dataset: worldwide
format: inline
constraint: grounded
class: !function slender_tasks.harness.group.PooledGroup
