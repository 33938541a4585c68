task: slender_masakhaner_zul_json
dataset: masakhaner_zul
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
