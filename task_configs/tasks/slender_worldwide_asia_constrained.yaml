task: slender_worldwide_asia_constrained
dataset: worldwide_asia
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
