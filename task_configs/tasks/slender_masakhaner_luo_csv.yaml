task: slender_masakhaner_luo_csv
dataset: masakhaner_luo
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
