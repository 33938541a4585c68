task: slender_masakhaner_xho_csv
dataset: masakhaner_xho
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
