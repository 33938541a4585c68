task: slender_masakhaner_bbj_json_constrained
dataset: masakhaner_bbj
format: json
constraint: constrained
class: !function slender_tasks.harness.task.EntityTask
