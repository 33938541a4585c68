task: slender_masakhaner_fon_inline_constrained
dataset: masakhaner_fon
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
