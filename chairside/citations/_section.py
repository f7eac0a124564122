"""Finds the reference list in a paper's text."""

import re

_HEADING = re.compile(r"(?im)^[\d. ]*(references|bibliography|literature cited|works cited)[\d :]*$")


def strip_references(text: str) -> str:
    """The text of a paper up to its reference list."""
    headings = list(_HEADING.finditer(text))
    return text[: headings[-1].start()] if headings else text
