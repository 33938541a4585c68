task: slender_wojood_fine_nested_slender_constrained
dataset: wojood_fine_nested
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
