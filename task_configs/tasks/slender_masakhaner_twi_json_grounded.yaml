task: slender_masakhaner_twi_json_grounded
dataset: masakhaner_twi
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
