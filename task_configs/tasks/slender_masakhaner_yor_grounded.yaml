task: slender_masakhaner_yor_grounded
dataset: masakhaner_yor
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
