task: slender_demo_arabic_nested_json
dataset: demo_arabic_nested
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
