task: slender_wojood_gaza_nested_json
dataset: wojood_gaza_nested
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
