task: slender_demo_arabic_nested_constrained
dataset: demo_arabic_nested
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
