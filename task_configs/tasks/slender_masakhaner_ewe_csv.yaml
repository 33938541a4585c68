task: slender_masakhaner_ewe_csv
dataset: masakhaner_ewe
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
