task: slender_masakhaner_twi
dataset: masakhaner_twi
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
