task: slender_masakhaner_kin_inline_grounded
dataset: masakhaner_kin
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
