task: slender_demo_arabic_nested_inline_constrained
dataset: demo_arabic_nested
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
