task: slender_masakhaner_twi_constrained
dataset: masakhaner_twi
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
