task: slender_masakhaner_swa_csv
dataset: masakhaner_swa
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
