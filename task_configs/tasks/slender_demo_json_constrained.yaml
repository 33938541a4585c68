task: slender_demo_json_constrained
dataset: demo
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
