task: slender_masakhaner_ewe_inline_grounded
dataset: masakhaner_ewe
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
