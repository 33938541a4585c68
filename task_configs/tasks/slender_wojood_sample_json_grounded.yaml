task: slender_wojood_sample_json_grounded
dataset: wojood_sample
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
