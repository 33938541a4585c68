task: slender_demo_arabic_nested_slender
dataset: demo_arabic_nested
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
