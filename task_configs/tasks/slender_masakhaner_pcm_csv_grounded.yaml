task: slender_masakhaner_pcm_csv_grounded
dataset: masakhaner_pcm
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
