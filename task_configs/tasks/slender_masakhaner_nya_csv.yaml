task: slender_masakhaner_nya_csv
dataset: masakhaner_nya
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
