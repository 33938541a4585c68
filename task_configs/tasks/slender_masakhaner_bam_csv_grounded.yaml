task: slender_masakhaner_bam_csv_grounded
dataset: masakhaner_bam
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
