task: slender_masakhaner_pcm_json
dataset: masakhaner_pcm
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
