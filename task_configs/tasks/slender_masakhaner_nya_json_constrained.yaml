task: slender_masakhaner_nya_json_constrained
dataset: masakhaner_nya
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
