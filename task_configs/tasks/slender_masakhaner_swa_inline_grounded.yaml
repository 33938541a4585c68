task: slender_masakhaner_swa_inline_grounded
dataset: masakhaner_swa
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
