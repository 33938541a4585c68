task: slender_masakhaner_tsn_csv
dataset: masakhaner_tsn
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
