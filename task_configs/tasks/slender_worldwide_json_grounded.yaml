task: slender_worldwide_json_grounded
dataset: worldwide
format: json
constraint: grounded
class: !function slender_tasks.harness.group.PooledGroup
