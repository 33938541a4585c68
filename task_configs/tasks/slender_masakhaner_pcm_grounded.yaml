task: slender_masakhaner_pcm_grounded
dataset: masakhaner_pcm
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
