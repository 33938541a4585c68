task: slender_worldwide_indigenous_inline_grounded
dataset: worldwide_indigenous
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
