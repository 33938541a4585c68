task: slender_masakhaner_lug_json_constrained
dataset: masakhaner_lug
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
