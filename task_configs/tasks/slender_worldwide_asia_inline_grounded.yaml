task: slender_worldwide_asia_inline_grounded
dataset: worldwide_asia
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
