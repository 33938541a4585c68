task: slender_masakhaner_lug_inline_constrained
dataset: masakhaner_lug
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
