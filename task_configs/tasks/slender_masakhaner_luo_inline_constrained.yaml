task: slender_masakhaner_luo_inline_constrained
dataset: masakhaner_luo
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
