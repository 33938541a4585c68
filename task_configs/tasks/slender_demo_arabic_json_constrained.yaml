task: slender_demo_arabic_json_constrained
dataset: demo_arabic
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
