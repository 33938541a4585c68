task: slender_masakhaner_bbj_grounded
dataset: masakhaner_bbj
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
