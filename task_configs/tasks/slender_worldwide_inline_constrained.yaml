task: slender_worldwide_inline_constrained
dataset: worldwide
format: inline
constraint: constrained
class: !function slender_tasks.harness.group.PooledGroup
