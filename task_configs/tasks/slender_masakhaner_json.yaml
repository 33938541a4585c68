task: slender_masakhaner_json
dataset: masakhaner
format: json
constraint: free
class: !function slender_tasks.harness.group.PooledGroup
