task: slender_worldwide_africa_grounded
dataset: worldwide_africa
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
