task: slender_wojood_gaza_nested_inline_grounded
dataset: wojood_gaza_nested
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
