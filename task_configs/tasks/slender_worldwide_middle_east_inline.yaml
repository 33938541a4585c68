task: slender_worldwide_middle_east_inline
dataset: worldwide_middle_east
format: inline
constraint: free
class: !function slender_tasks.harness.task.EntityTask
