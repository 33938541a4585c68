task: slender_masakhaner_pcm_inline
dataset: masakhaner_pcm
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
