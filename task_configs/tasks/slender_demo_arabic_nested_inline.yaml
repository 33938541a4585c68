task: slender_demo_arabic_nested_inline
dataset: demo_arabic_nested
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
