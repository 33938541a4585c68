task: slender_wojood_gaza_nested_slender
dataset: wojood_gaza_nested
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
