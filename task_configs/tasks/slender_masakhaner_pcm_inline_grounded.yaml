task: slender_masakhaner_pcm_inline_grounded
dataset: masakhaner_pcm
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
