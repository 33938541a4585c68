task: slender_masakhaner_bbj_csv_constrained
dataset: masakhaner_bbj
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
