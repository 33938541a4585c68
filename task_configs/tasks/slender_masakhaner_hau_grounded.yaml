task: slender_masakhaner_hau_grounded
dataset: masakhaner_hau
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
