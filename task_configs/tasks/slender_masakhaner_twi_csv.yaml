task: slender_masakhaner_twi_csv
dataset: masakhaner_twi
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
