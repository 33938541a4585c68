task: slender_worldwide_asia_json_grounded
dataset: worldwide_asia
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
