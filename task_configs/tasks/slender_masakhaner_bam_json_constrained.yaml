task: slender_masakhaner_bam_json_constrained
dataset: masakhaner_bam
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
