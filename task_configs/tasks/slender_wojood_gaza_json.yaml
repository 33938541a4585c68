task: slender_wojood_gaza_json
dataset: wojood_gaza
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
