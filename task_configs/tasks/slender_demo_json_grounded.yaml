task: slender_demo_json_grounded
dataset: demo
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
