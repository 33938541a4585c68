task: slender_masakhaner_fon_grounded
dataset: masakhaner_fon
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
