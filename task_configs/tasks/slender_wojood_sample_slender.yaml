task: slender_wojood_sample_slender
dataset: wojood_sample
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
