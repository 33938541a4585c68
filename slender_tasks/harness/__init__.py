"""The adapter to lm-eval: the import hook, the task, the group and the model classes."""
