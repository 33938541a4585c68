task: slender_masakhaner_fon_json_constrained
dataset: masakhaner_fon
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
