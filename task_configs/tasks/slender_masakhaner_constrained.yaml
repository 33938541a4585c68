task: slender_masakhaner_constrained
dataset: masakhaner
format: slender
constraint: constrained
class: !function slender_tasks.harness.group.PooledGroup
