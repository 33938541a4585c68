task: slender_masakhaner_mos_constrained
dataset: masakhaner_mos
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
