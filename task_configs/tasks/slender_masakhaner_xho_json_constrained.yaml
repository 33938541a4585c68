task: slender_masakhaner_xho_json_constrained
dataset: masakhaner_xho
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
