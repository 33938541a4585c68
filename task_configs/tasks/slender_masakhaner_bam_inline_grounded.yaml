task: slender_masakhaner_bam_inline_grounded
dataset: masakhaner_bam
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
