task: slender_masakhaner_luo_json
dataset: masakhaner_luo
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
