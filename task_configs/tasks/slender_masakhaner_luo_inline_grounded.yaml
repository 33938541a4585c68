task: slender_masakhaner_luo_inline_grounded
dataset: masakhaner_luo
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
