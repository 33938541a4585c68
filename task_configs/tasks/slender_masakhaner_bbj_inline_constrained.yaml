task: slender_masakhaner_bbj_inline_constrained
dataset: masakhaner_bbj
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
