task: slender_worldwide_middle_east_json_grounded
dataset: worldwide_middle_east
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
