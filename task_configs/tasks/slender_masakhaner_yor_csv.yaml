task: slender_masakhaner_yor_csv
dataset: masakhaner_yor
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
