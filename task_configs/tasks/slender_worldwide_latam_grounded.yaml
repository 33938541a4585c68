task: slender_worldwide_latam_grounded
dataset: worldwide_latam
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
