task: slender_wojood_gaza_nested_slender_constrained
dataset: wojood_gaza_nested
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
