task: slender_masakhaner_yor_json_constrained
dataset: masakhaner_yor
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
