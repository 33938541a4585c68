task: slender_masakhaner_pcm_csv
dataset: masakhaner_pcm
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
