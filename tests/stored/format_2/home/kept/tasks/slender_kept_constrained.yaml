task: slender_kept_constrained
dataset: kept
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
