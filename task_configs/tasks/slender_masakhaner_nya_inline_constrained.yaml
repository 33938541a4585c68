task: slender_masakhaner_nya_inline_constrained
dataset: masakhaner_nya
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
