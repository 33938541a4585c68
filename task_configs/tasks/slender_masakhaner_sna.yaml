task: slender_masakhaner_sna
dataset: masakhaner_sna
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
