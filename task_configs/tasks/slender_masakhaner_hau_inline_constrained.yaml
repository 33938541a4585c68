task: slender_masakhaner_hau_inline_constrained
dataset: masakhaner_hau
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
