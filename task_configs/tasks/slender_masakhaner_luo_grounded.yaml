task: slender_masakhaner_luo_grounded
dataset: masakhaner_luo
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
