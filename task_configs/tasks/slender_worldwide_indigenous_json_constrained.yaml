task: slender_worldwide_indigenous_json_constrained
dataset: worldwide_indigenous
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
