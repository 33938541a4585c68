task: slender_masakhaner_ibo_constrained
dataset: masakhaner_ibo
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
