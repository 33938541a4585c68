task: slender_masakhaner_inline_grounded
dataset: masakhaner
format: inline
constraint: grounded
class: !function slender_tasks.harness.group.PooledGroup
