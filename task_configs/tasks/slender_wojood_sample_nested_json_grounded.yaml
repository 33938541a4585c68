task: slender_wojood_sample_nested_json_grounded
dataset: wojood_sample_nested
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
