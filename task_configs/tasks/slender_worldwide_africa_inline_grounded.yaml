task: slender_worldwide_africa_inline_grounded
dataset: worldwide_africa
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
