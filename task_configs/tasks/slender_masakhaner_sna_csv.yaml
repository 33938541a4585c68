task: slender_masakhaner_sna_csv
dataset: masakhaner_sna
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
