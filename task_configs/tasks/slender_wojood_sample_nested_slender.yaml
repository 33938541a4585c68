task: slender_wojood_sample_nested_slender
dataset: wojood_sample_nested
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
