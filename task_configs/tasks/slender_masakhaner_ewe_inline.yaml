task: slender_masakhaner_ewe_inline
dataset: masakhaner_ewe
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
