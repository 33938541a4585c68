task: slender_masakhaner_nya_inline
dataset: masakhaner_nya
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
