task: slender_masakhaner_mos_json_constrained
dataset: masakhaner_mos
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
