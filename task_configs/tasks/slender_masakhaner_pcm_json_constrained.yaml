task: slender_masakhaner_pcm_json_constrained
dataset: masakhaner_pcm
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
