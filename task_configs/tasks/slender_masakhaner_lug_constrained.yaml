task: slender_masakhaner_lug_constrained
dataset: masakhaner_lug
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
