"""Reviewer assignment for conferences, from files to files.

Public are the names in the `__all__` of this package and of its subpackages. Everything else is private.
"""

from chairside._conference import (
    AssignedPair,
    Author,
    Bid,
    Conference,
    Paper,
    Publication,
    Review,
    Reviewer,
    Role,
)
from chairside._errors import ChairsideError, Fault, Infeasible, InputError
from chairside._pairs import Pairs
from chairside._progress import Progress
from chairside._scores import Scores

__all__ = [
    "AssignedPair",
    "Author",
    "Bid",
    "ChairsideError",
    "Conference",
    "Fault",
    "Infeasible",
    "InputError",
    "Pairs",
    "Paper",
    "Progress",
    "Publication",
    "Review",
    "Reviewer",
    "Role",
    "Scores",
]
