task: slender_masakhaner_lug_json_grounded
dataset: masakhaner_lug
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
