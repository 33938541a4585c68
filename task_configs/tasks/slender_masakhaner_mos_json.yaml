task: slender_masakhaner_mos_json
dataset: masakhaner_mos
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
