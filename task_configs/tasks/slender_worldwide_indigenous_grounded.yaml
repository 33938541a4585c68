task: slender_worldwide_indigenous_grounded
dataset: worldwide_indigenous
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
