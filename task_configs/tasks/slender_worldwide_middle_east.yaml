task: slender_worldwide_middle_east
dataset: worldwide_middle_east
format: slender
constraint: free
class: !function slender_tasks.harness.task.EntityTask
