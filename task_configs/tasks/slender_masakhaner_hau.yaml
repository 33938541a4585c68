task: slender_masakhaner_hau
dataset: masakhaner_hau
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
