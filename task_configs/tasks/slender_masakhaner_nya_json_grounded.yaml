task: slender_masakhaner_nya_json_grounded
dataset: masakhaner_nya
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
