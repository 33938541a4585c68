"""The constraints, by the names that users type."""

from slender_tasks.constraints.base import Constraint, Free
from slender_tasks.constraints.grounded import Grounded
from slender_tasks.errors import unknown

CONSTRAINTS: dict[str, Constraint] = {"free": Free(), "constrained": Constraint(), "grounded": Grounded()}


def find_constraint(name: str) -> Constraint:
    if name not in CONSTRAINTS:
        raise unknown("constraint", name, CONSTRAINTS)
    return CONSTRAINTS[name]
