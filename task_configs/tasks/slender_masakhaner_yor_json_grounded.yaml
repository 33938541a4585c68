task: slender_masakhaner_yor_json_grounded
dataset: masakhaner_yor
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
