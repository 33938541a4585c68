task: slender_demo_arabic_json
dataset: demo_arabic
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
