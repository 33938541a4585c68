task: slender_masakhaner_kin_json_constrained
dataset: masakhaner_kin
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
