task: slender_masakhaner_yor
dataset: masakhaner_yor
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
