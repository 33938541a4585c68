task: slender_worldwide_latam_csv_constrained
dataset: worldwide_latam
format: csv
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
