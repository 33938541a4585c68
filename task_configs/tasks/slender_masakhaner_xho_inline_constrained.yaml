task: slender_masakhaner_xho_inline_constrained
dataset: masakhaner_xho
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
