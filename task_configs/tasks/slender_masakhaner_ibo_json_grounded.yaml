task: slender_masakhaner_ibo_json_grounded
dataset: masakhaner_ibo
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
