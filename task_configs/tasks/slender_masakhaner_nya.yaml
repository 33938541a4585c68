task: slender_masakhaner_nya
dataset: masakhaner_nya
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
