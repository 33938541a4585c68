task: slender_masakhaner_yor_inline
dataset: masakhaner_yor
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
