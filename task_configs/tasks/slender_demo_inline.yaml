task: slender_demo_inline
dataset: demo
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
