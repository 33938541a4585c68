task: slender_masakhaner_zul_inline_grounded
dataset: masakhaner_zul
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
