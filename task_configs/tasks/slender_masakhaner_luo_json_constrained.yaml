task: slender_masakhaner_luo_json_constrained
dataset: masakhaner_luo
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
