task: slender_masakhaner_ibo_json
dataset: masakhaner_ibo
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
