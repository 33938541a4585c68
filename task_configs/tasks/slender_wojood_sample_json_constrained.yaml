task: slender_wojood_sample_json_constrained
dataset: wojood_sample
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
