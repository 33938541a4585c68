task: slender_masakhaner_swa_json_grounded
dataset: masakhaner_swa
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
