task: slender_demo_arabic_nested_inline_grounded
dataset: demo_arabic_nested
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
