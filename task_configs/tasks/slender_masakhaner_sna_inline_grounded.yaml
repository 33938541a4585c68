task: slender_masakhaner_sna_inline_grounded
dataset: masakhaner_sna
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
