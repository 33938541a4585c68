task: slender_masakhaner_nya_inline_grounded
dataset: masakhaner_nya
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
