task: slender_masakhaner_ewe_grounded
dataset: masakhaner_ewe
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
