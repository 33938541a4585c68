task: slender_masakhaner_ibo_inline_constrained
dataset: masakhaner_ibo
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
