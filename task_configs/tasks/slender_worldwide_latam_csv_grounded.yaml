task: slender_worldwide_latam_csv_grounded
dataset: worldwide_latam
format: csv
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
