task: slender_masakhaner_ibo_json_constrained
dataset: masakhaner_ibo
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
