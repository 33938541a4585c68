task: slender_masakhaner_fon
dataset: masakhaner_fon
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
