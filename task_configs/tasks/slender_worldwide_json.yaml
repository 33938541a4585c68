task: slender_worldwide_json
dataset: worldwide
format: json
constraint: free
class: !function slender_tasks.harness.group.PooledGroup
