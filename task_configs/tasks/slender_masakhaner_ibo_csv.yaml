task: slender_masakhaner_ibo_csv
dataset: masakhaner_ibo
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
