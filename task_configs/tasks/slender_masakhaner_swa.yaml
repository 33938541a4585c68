task: slender_masakhaner_swa
dataset: masakhaner_swa
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
