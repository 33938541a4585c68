task: slender_worldwide_middle_east_json
dataset: worldwide_middle_east
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
