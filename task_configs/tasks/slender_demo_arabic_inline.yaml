task: slender_demo_arabic_inline
dataset: demo_arabic
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
