task: slender_worldwide_latam_inline_grounded
dataset: worldwide_latam
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
