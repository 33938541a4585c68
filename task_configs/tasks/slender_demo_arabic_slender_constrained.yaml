task: slender_demo_arabic_slender_constrained
dataset: demo_arabic
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
