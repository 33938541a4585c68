task: slender_masakhaner_sna_json
dataset: masakhaner_sna
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
