"""Which reviewers a submission cites, and which reviewers cite its authors."""

from chairside.citations._section import strip_references

__all__ = ["strip_references"]
