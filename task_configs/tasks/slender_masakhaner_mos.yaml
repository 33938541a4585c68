task: slender_masakhaner_mos
dataset: masakhaner_mos
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
