task: slender_demo_arabic_json_grounded
dataset: demo_arabic
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
