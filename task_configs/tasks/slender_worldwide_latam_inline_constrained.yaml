task: slender_worldwide_latam_inline_constrained
dataset: worldwide_latam
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
