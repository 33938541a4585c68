task: slender_masakhaner_zul_grounded
dataset: masakhaner_zul
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
