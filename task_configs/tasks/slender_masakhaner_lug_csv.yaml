task: slender_masakhaner_lug_csv
dataset: masakhaner_lug
format: csv
constraint: free
class: !function slender_tasks.harness.task.EntityTask
