task: slender_masakhaner_tsn_inline_constrained
dataset: masakhaner_tsn
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
