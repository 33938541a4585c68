task: slender_masakhaner_zul_constrained
dataset: masakhaner_zul
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
