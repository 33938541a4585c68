task: slender_wojood_sample_json
dataset: wojood_sample
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
