task: slender_masakhaner_luo_inline
dataset: masakhaner_luo
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
