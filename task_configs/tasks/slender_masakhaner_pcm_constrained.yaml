task: slender_masakhaner_pcm_constrained
dataset: masakhaner_pcm
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
