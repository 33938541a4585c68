task: slender_masakhaner_ibo
dataset: masakhaner_ibo
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
