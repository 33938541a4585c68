task: slender_kept_grounded
dataset: kept
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
