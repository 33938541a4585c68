task: slender_worldwide_middle_east_inline_constrained
dataset: worldwide_middle_east
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
