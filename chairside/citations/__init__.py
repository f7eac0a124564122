"""Which reviewers a submission cites, and which reviewers cite its authors."""

from chairside.citations._find import Citation, Citations, find_citations
from chairside.citations._references import strip_references

__all__ = ["Citation", "Citations", "find_citations", "strip_references"]
