task: slender_masakhaner_lug_csv_grounded
dataset: masakhaner_lug
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
