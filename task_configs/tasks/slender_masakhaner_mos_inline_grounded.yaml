task: slender_masakhaner_mos_inline_grounded
dataset: masakhaner_mos
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
