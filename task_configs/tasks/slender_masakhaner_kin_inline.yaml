task: slender_masakhaner_kin_inline
dataset: masakhaner_kin
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
