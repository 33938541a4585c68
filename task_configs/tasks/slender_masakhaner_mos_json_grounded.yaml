task: slender_masakhaner_mos_json_grounded
dataset: masakhaner_mos
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
