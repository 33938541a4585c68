task: slender_masakhaner_pcm_json_grounded
dataset: masakhaner_pcm
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
