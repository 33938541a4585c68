task: slender_demo_arabic_slender
dataset: demo_arabic
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
