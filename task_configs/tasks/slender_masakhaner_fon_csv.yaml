task: slender_masakhaner_fon_csv
dataset: masakhaner_fon
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
