task: slender_masakhaner_bam_csv
dataset: masakhaner_bam
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
