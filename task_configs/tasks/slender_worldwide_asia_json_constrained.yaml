task: slender_worldwide_asia_json_constrained
dataset: worldwide_asia
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
