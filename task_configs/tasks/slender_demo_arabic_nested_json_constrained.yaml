task: slender_demo_arabic_nested_json_constrained
dataset: demo_arabic_nested
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
