task: slender_worldwide_middle_east_inline_grounded
dataset: worldwide_middle_east
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
