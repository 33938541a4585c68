task: slender_wojood_gaza_nested_inline
dataset: wojood_gaza_nested
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
