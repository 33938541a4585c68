task: slender_masakhaner_zul_json_constrained
dataset: masakhaner_zul
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
