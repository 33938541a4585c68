task: slender_worldwide_middle_east_csv
dataset: worldwide_middle_east
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
