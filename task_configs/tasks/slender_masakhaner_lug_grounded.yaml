task: slender_masakhaner_lug_grounded
dataset: masakhaner_lug
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
