task: slender_masakhaner_grounded
dataset: masakhaner
format: slender
constraint: grounded
class: !function slender_tasks.harness.group.PooledGroup
