task: slender_masakhaner_xho_constrained
dataset: masakhaner_xho
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
