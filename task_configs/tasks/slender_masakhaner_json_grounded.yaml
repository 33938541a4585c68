task: slender_masakhaner_json_grounded
dataset: masakhaner
format: json
constraint: grounded
class: !function slender_tasks.harness.group.PooledGroup
