task: slender_masakhaner_wol_inline
dataset: masakhaner_wol
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
