task: slender_wojood_sample_nested_json_constrained
dataset: wojood_sample_nested
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
