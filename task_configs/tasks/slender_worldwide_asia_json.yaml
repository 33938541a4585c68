task: slender_worldwide_asia_json
dataset: worldwide_asia
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
