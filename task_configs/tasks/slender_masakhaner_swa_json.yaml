task: slender_masakhaner_swa_json
dataset: masakhaner_swa
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
