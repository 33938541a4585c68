task: slender_worldwide_latam_csv
dataset: worldwide_latam
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
