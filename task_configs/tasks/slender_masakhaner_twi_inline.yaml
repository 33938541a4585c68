task: slender_masakhaner_twi_inline
dataset: masakhaner_twi
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
