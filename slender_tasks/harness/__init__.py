"""The only importer of lm_eval: discovery, the task, the group and the backends."""
