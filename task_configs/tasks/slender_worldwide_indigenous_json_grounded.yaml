task: slender_worldwide_indigenous_json_grounded
dataset: worldwide_indigenous
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
