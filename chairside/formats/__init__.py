"""Reading a conference from files, and writing what conference systems take."""

from chairside.formats._export import ASSIGNMENT_FORMATS, write_assignment, write_bids, write_conflicts
from chairside.formats._reading import FileReport, Reading, read_conference

__all__ = [
    "ASSIGNMENT_FORMATS",
    "FileReport",
    "Reading",
    "read_conference",
    "write_assignment",
    "write_bids",
    "write_conflicts",
]
