task: slender_masakhaner_tsn_json_constrained
dataset: masakhaner_tsn
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
