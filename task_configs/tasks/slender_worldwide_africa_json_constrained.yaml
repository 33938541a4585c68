task: slender_worldwide_africa_json_constrained
dataset: worldwide_africa
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
