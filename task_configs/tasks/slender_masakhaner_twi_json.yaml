task: slender_masakhaner_twi_json
dataset: masakhaner_twi
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
