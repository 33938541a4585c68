task: slender_masakhaner_xho_inline_grounded
dataset: masakhaner_xho
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
