task: slender_masakhaner_xho_json
dataset: masakhaner_xho
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
