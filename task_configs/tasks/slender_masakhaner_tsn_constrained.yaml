task: slender_masakhaner_tsn_constrained
dataset: masakhaner_tsn
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
