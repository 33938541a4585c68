task: slender_wojood_fine_nested_inline_grounded
dataset: wojood_fine_nested
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
