task: slender_masakhaner_wol_inline_constrained
dataset: masakhaner_wol
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
