task: slender_masakhaner_wol
dataset: masakhaner_wol
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
