task: slender_masakhaner_fon_inline_grounded
dataset: masakhaner_fon
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
