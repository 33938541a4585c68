task: slender_masakhaner_luo
dataset: masakhaner_luo
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
