task: slender_masakhaner_yor_inline_grounded
dataset: masakhaner_yor
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
