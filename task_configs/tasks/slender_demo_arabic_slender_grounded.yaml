task: slender_demo_arabic_slender_grounded
dataset: demo_arabic
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
