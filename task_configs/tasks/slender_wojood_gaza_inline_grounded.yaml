task: slender_wojood_gaza_inline_grounded
dataset: wojood_gaza
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
