task: slender_masakhaner_xho_inline
dataset: masakhaner_xho
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
