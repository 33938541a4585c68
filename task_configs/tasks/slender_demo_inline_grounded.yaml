task: slender_demo_inline_grounded
dataset: demo
format: inline
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
