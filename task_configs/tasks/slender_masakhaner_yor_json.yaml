task: slender_masakhaner_yor_json
dataset: masakhaner_yor
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
