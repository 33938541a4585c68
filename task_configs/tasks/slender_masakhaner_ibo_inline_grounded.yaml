task: slender_masakhaner_ibo_inline_grounded
dataset: masakhaner_ibo
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
