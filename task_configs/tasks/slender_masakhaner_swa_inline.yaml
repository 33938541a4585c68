task: slender_masakhaner_swa_inline
dataset: masakhaner_swa
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
