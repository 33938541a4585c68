task: slender_masakhaner_bbj_json_grounded
dataset: masakhaner_bbj
format: json
constraint: grounded
class: !function slender_tasks.harness.task.EntityTask
