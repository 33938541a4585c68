task: slender_demo_arabic_constrained
dataset: demo_arabic
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
