task: slender_masakhaner_pcm
dataset: masakhaner_pcm
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
