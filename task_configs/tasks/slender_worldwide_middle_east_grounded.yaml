task: slender_worldwide_middle_east_grounded
dataset: worldwide_middle_east
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
