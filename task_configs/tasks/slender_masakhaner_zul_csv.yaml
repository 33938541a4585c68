task: slender_masakhaner_zul_csv
dataset: masakhaner_zul
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
