task: slender_masakhaner_hau_constrained
dataset: masakhaner_hau
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
