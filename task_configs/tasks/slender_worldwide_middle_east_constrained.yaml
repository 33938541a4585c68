task: slender_worldwide_middle_east_constrained
dataset: worldwide_middle_east
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
