task: slender_masakhaner_xho_grounded
dataset: masakhaner_xho
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
