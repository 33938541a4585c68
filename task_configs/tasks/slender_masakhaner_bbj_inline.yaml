task: slender_masakhaner_bbj_inline
dataset: masakhaner_bbj
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
