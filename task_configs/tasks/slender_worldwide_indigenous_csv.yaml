task: slender_worldwide_indigenous_csv
dataset: worldwide_indigenous
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
