task: slender_demo_arabic_nested_slender_constrained
dataset: demo_arabic_nested
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
