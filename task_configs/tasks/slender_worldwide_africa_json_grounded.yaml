task: slender_worldwide_africa_json_grounded
dataset: worldwide_africa
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
