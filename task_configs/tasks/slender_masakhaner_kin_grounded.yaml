task: slender_masakhaner_kin_grounded
dataset: masakhaner_kin
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
