task: slender_masakhaner_bbj_csv
dataset: masakhaner_bbj
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
