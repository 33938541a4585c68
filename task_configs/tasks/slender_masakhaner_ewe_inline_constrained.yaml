task: slender_masakhaner_ewe_inline_constrained
dataset: masakhaner_ewe
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
