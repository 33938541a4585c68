task: slender_masakhaner_wol_inline_grounded
dataset: masakhaner_wol
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
