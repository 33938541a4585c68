task: slender_wojood_sample_inline
dataset: wojood_sample
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
