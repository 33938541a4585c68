task: slender_demo_arabic_inline_grounded
dataset: demo_arabic
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
