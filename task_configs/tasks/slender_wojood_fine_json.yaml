task: slender_wojood_fine_json
dataset: wojood_fine
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
