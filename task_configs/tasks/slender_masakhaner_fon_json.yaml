task: slender_masakhaner_fon_json
dataset: masakhaner_fon
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
