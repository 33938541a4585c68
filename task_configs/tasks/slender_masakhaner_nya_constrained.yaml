task: slender_masakhaner_nya_constrained
dataset: masakhaner_nya
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
