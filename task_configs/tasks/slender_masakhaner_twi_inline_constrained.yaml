task: slender_masakhaner_twi_inline_constrained
dataset: masakhaner_twi
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
