task: slender_masakhaner_kin_csv
dataset: masakhaner_kin
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
