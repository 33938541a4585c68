task: slender_masakhaner_ewe
dataset: masakhaner_ewe
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
