task: slender_masakhaner_swa_inline_constrained
dataset: masakhaner_swa
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
