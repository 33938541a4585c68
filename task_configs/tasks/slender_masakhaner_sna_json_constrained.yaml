task: slender_masakhaner_sna_json_constrained
dataset: masakhaner_sna
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
