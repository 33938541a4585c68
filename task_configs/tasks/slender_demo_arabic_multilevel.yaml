task: slender_demo_arabic_multilevel
dataset: demo_arabic
format: multilevel
constraint: free
class: !function slender_tasks.harness.task.EntityTask
