task: slender_masakhaner_lug_inline_grounded
dataset: masakhaner_lug
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
