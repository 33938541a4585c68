task: slender_demo_json
dataset: demo
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
