task: slender_masakhaner_bam_json_grounded
dataset: masakhaner_bam
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
