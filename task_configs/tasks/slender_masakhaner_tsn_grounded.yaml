task: slender_masakhaner_tsn_grounded
dataset: masakhaner_tsn
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
