task: slender_masakhaner_tsn_inline_grounded
dataset: masakhaner_tsn
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
