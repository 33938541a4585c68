task: slender_worldwide_latam_json_constrained
dataset: worldwide_latam
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
