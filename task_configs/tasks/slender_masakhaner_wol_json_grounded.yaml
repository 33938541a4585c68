task: slender_masakhaner_wol_json_grounded
dataset: masakhaner_wol
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
