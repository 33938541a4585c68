task: slender_masakhaner_nya_grounded
dataset: masakhaner_nya
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
