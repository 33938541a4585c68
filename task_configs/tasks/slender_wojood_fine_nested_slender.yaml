task: slender_wojood_fine_nested_slender
dataset: wojood_fine_nested
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
