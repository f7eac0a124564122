"""Reading a conference from files, and writing assignments."""

from chairside.formats._export import ASSIGNMENT_FORMATS, write_assignment
from chairside.formats._reading import FileReport, Reading, read_conference

__all__ = ["ASSIGNMENT_FORMATS", "FileReport", "Reading", "read_conference", "write_assignment"]
