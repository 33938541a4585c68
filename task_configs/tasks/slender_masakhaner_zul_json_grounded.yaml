task: slender_masakhaner_zul_json_grounded
dataset: masakhaner_zul
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
