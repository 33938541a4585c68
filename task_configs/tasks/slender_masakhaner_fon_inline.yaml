task: slender_masakhaner_fon_inline
dataset: masakhaner_fon
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
