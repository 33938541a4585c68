task: slender_wojood_fine_nested_json
dataset: wojood_fine_nested
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
