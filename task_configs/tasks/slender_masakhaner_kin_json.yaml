task: slender_masakhaner_kin_json
dataset: masakhaner_kin
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
