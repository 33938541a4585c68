task: slender_masakhaner_hau_inline
dataset: masakhaner_hau
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
