task: slender_masakhaner_tsn
dataset: masakhaner_tsn
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
