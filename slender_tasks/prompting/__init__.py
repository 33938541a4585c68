"""The settings of a run, and the prompts that follow from them."""
