task: slender_worldwide_indigenous_constrained
dataset: worldwide_indigenous
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
