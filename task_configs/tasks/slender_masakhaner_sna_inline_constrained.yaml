task: slender_masakhaner_sna_inline_constrained
dataset: masakhaner_sna
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
