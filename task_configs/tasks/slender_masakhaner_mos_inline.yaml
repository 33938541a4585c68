task: slender_masakhaner_mos_inline
dataset: masakhaner_mos
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
