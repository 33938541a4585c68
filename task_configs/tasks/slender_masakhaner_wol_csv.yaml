task: slender_masakhaner_wol_csv
dataset: masakhaner_wol
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
