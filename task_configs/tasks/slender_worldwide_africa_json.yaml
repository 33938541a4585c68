task: slender_worldwide_africa_json
dataset: worldwide_africa
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
