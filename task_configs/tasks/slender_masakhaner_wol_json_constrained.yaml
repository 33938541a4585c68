task: slender_masakhaner_wol_json_constrained
dataset: masakhaner_wol
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
