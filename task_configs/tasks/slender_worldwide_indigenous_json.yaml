task: slender_worldwide_indigenous_json
dataset: worldwide_indigenous
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
