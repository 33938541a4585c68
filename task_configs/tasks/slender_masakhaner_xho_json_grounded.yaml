task: slender_masakhaner_xho_json_grounded
dataset: masakhaner_xho
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
