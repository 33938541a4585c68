task: slender_masakhaner_twi_inline_grounded
dataset: masakhaner_twi
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
