task: slender_kept_json
dataset: kept
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
