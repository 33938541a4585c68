task: slender_masakhaner_luo_constrained
dataset: masakhaner_luo
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
