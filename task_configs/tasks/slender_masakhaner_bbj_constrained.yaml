task: slender_masakhaner_bbj_constrained
dataset: masakhaner_bbj
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
