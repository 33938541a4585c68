task: slender_masakhaner_sna_grounded
dataset: masakhaner_sna
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
