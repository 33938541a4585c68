task: slender_masakhaner_ewe_json
dataset: masakhaner_ewe
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
