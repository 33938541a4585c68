task: slender_masakhaner_lug_csv_constrained
dataset: masakhaner_lug
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
