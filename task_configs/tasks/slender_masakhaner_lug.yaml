task: slender_masakhaner_lug
dataset: masakhaner_lug
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
