task: slender_masakhaner_ewe_json_grounded
dataset: masakhaner_ewe
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
