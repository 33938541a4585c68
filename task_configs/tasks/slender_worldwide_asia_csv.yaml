task: slender_worldwide_asia_csv
dataset: worldwide_asia
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
