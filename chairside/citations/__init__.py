"""Which reviewers a submission cites, and which reviewers cite its authors."""

from chairside.citations._find import Citation, Citations, find_citations, match_citations, pdf_references
from chairside.citations._references import Reference, read_references, strip_references

__all__ = [
    "Citation",
    "Citations",
    "Reference",
    "find_citations",
    "match_citations",
    "pdf_references",
    "read_references",
    "strip_references",
]
