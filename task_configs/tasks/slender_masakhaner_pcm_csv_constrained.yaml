task: slender_masakhaner_pcm_csv_constrained
dataset: masakhaner_pcm
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
