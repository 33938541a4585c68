task: slender_masakhaner_bam_json
dataset: masakhaner_bam
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
