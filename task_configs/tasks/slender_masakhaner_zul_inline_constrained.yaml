task: slender_masakhaner_zul_inline_constrained
dataset: masakhaner_zul
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
