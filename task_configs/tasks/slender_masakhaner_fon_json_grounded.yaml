task: slender_masakhaner_fon_json_grounded
dataset: masakhaner_fon
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
