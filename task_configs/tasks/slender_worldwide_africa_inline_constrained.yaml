task: slender_worldwide_africa_inline_constrained
dataset: worldwide_africa
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
