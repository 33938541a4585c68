task: slender_masakhaner_xho
dataset: masakhaner_xho
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
