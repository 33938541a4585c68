task: slender_masakhaner_hau_csv
dataset: masakhaner_hau
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
