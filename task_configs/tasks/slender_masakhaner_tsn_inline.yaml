task: slender_masakhaner_tsn_inline
dataset: masakhaner_tsn
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
