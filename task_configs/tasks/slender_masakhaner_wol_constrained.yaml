task: slender_masakhaner_wol_constrained
dataset: masakhaner_wol
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
