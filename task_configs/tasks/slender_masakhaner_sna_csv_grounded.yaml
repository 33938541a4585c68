task: slender_masakhaner_sna_csv_grounded
dataset: masakhaner_sna
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
