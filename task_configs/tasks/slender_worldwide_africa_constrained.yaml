task: slender_worldwide_africa_constrained
dataset: worldwide_africa
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
