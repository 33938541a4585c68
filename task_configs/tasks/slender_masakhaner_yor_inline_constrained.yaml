task: slender_masakhaner_yor_inline_constrained
dataset: masakhaner_yor
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
