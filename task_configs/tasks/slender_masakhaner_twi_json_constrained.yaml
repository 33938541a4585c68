task: slender_masakhaner_twi_json_constrained
dataset: masakhaner_twi
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
