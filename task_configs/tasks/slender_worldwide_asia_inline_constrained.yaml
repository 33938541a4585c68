task: slender_worldwide_asia_inline_constrained
dataset: worldwide_asia
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
