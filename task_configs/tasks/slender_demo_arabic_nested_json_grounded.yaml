task: slender_demo_arabic_nested_json_grounded
dataset: demo_arabic_nested
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
