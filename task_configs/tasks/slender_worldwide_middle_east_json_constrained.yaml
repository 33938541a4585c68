task: slender_worldwide_middle_east_json_constrained
dataset: worldwide_middle_east
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
