"""Makes a dataset, its tasks and its card from a user's files."""

from slender_tasks.adding.adder import add_dataset
from slender_tasks.adding.findings import Findings

__all__ = ["Findings", "add_dataset"]
