task: slender_masakhaner_json_constrained
dataset: masakhaner
format: json
constraint: constrained
class: !function slender_tasks.harness.group.PooledGroup
