task: slender_wojood_sample_nested_json
dataset: wojood_sample_nested
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
