task: slender_demo_grounded
dataset: demo
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
