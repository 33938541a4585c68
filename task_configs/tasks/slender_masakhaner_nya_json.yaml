task: slender_masakhaner_nya_json
dataset: masakhaner_nya
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
