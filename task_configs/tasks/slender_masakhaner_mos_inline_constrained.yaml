task: slender_masakhaner_mos_inline_constrained
dataset: masakhaner_mos
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
