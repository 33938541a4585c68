task: slender_masakhaner_mos_grounded
dataset: masakhaner_mos
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
