task: slender_masakhaner_hau_inline_grounded
dataset: masakhaner_hau
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
