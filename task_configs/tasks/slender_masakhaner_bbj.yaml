task: slender_masakhaner_bbj
dataset: masakhaner_bbj
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
