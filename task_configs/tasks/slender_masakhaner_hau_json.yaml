task: slender_masakhaner_hau_json
dataset: masakhaner_hau
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
