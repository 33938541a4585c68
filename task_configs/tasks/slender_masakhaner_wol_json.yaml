task: slender_masakhaner_wol_json
dataset: masakhaner_wol
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
