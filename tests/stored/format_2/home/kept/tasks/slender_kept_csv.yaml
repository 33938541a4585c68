task: slender_kept_csv
dataset: kept
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
