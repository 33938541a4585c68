task: slender_worldwide_latam_constrained
dataset: worldwide_latam
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
