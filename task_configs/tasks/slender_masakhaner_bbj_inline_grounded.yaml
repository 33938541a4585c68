task: slender_masakhaner_bbj_inline_grounded
dataset: masakhaner_bbj
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
