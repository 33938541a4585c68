task: slender_demo_constrained
dataset: demo
format: slender
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
