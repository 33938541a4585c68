task: slender_masakhaner_luo_json_grounded
dataset: masakhaner_luo
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
