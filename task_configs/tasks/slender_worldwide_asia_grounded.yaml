task: slender_worldwide_asia_grounded
dataset: worldwide_asia
format: slender
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
