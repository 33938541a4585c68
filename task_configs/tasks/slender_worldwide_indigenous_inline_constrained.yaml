task: slender_worldwide_indigenous_inline_constrained
dataset: worldwide_indigenous
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
