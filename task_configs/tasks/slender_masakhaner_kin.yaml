task: slender_masakhaner_kin
dataset: masakhaner_kin
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
