task: slender_demo_arabic_grounded
dataset: demo_arabic
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
