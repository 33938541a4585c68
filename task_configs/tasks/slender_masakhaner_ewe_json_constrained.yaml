task: slender_masakhaner_ewe_json_constrained
dataset: masakhaner_ewe
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
