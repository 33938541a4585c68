task: slender_masakhaner_mos_csv
dataset: masakhaner_mos
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
