task: slender_masakhaner_bbj_csv_grounded
dataset: masakhaner_bbj
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
