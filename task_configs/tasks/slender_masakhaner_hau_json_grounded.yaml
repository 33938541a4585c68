task: slender_masakhaner_hau_json_grounded
dataset: masakhaner_hau
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
