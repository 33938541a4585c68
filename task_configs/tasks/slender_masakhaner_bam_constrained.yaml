task: slender_masakhaner_bam_constrained
dataset: masakhaner_bam
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
