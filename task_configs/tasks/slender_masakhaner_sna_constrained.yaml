task: slender_masakhaner_sna_constrained
dataset: masakhaner_sna
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
