task: slender_masakhaner_bbj_json
dataset: masakhaner_bbj
format: json
constraint: free
class: !function slender_tasks.harness.task.EntityTask
