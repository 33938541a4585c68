task: slender_masakhaner_wol_grounded
dataset: masakhaner_wol
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
