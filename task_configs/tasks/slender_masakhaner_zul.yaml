task: slender_masakhaner_zul
dataset: masakhaner_zul
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
