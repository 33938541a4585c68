task: slender_masakhaner_swa_constrained
dataset: masakhaner_swa
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
