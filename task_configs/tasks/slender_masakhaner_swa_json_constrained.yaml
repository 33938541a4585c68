task: slender_masakhaner_swa_json_constrained
dataset: masakhaner_swa
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
