task: slender_masakhaner_ibo_inline
dataset: masakhaner_ibo
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
