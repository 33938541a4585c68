task: slender_masakhaner_bam_csv_constrained
dataset: masakhaner_bam
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
