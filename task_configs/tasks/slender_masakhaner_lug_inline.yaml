task: slender_masakhaner_lug_inline
dataset: masakhaner_lug
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
