task: slender_masakhaner_bam_inline
dataset: masakhaner_bam
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
