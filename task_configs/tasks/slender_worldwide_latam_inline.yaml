task: slender_worldwide_latam_inline
dataset: worldwide_latam
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
