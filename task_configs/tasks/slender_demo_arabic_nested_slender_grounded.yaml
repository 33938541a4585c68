task: slender_demo_arabic_nested_slender_grounded
dataset: demo_arabic_nested
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
