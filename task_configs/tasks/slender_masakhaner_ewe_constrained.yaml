task: slender_masakhaner_ewe_constrained
dataset: masakhaner_ewe
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
