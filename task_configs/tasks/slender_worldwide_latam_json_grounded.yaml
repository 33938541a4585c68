task: slender_worldwide_latam_json_grounded
dataset: worldwide_latam
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
