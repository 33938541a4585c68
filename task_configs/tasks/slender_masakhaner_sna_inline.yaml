task: slender_masakhaner_sna_inline
dataset: masakhaner_sna
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
