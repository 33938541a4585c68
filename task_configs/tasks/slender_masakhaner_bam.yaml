task: slender_masakhaner_bam
dataset: masakhaner_bam
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
