task: slender_worldwide_africa_csv
dataset: worldwide_africa
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
