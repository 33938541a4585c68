task: slender_masakhaner_kin_json_grounded
dataset: masakhaner_kin
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
