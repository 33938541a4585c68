task: slender_masakhaner_lug_json
dataset: masakhaner_lug
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
