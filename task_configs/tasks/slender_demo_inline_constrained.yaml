task: slender_demo_inline_constrained
dataset: demo
format: inline
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
