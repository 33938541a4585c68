task: slender_masakhaner_pcm_inline_constrained
dataset: masakhaner_pcm
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
