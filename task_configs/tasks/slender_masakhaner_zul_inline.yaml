task: slender_masakhaner_zul_inline
dataset: masakhaner_zul
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
