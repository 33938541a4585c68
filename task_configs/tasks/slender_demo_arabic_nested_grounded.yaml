task: slender_demo_arabic_nested_grounded
dataset: demo_arabic_nested
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
