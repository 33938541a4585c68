task: slender_masakhaner_tsn_json
dataset: masakhaner_tsn
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
