task: slender_masakhaner_ibo_grounded
dataset: masakhaner_ibo
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
