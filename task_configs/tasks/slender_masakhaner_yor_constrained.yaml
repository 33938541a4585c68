task: slender_masakhaner_yor_constrained
dataset: masakhaner_yor
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
