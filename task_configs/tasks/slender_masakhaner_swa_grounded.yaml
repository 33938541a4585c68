task: slender_masakhaner_swa_grounded
dataset: masakhaner_swa
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
