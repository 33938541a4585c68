task: slender_wojood_fine_nested_inline
dataset: wojood_fine_nested
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
