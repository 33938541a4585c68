task: slender_masakhaner_inline_constrained
dataset: masakhaner
format: inline
constraint: constrained
class: !function slender_tasks.harness.group.PooledGroup
