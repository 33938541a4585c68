task: slender_masakhaner_bam_inline_constrained
dataset: masakhaner_bam
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
