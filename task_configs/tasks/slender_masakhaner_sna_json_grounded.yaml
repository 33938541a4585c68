task: slender_masakhaner_sna_json_grounded
dataset: masakhaner_sna
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
