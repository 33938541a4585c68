task: slender_demo_arabic_inline_constrained
dataset: demo_arabic
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
