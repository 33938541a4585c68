task: slender_wojood_fine_inline_grounded
dataset: wojood_fine
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
