task: slender_masakhaner_fon_constrained
dataset: masakhaner_fon
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
