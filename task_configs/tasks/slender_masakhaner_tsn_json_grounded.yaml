task: slender_masakhaner_tsn_json_grounded
dataset: masakhaner_tsn
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
