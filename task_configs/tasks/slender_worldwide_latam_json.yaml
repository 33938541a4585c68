task: slender_worldwide_latam_json
dataset: worldwide_latam
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
