task: slender_masakhaner_kin_constrained
dataset: masakhaner_kin
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
