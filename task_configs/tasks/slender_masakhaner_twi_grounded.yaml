task: slender_masakhaner_twi_grounded
dataset: masakhaner_twi
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
