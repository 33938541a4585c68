task: slender_worldwide_json_constrained
dataset: worldwide
format: json
constraint: constrained
class: !function slender_tasks.harness.group.PooledGroup
