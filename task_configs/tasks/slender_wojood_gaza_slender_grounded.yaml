task: slender_wojood_gaza_slender_grounded
dataset: wojood_gaza
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
