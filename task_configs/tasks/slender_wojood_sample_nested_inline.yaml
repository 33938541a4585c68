task: slender_wojood_sample_nested_inline
dataset: wojood_sample_nested
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
