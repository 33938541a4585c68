task: slender_masakhaner_kin_inline_constrained
dataset: masakhaner_kin
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
