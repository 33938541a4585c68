task: slender_masakhaner_hau_json_constrained
dataset: masakhaner_hau
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
