task: slender_demo_arabic_nested
dataset: demo_arabic_nested
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
