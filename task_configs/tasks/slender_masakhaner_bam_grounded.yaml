task: slender_masakhaner_bam_grounded
dataset: masakhaner_bam
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
