"""One whole paper, from its text."""

import re

from chairside.sources._works import Work, new_work

_ABSTRACT = re.compile(r"^[\d ]*(?:abstract|summary)\b[\s.:—–-]*", re.I | re.M)
_AFTER_ABSTRACT = re.compile(
    r"^[\dI. ]*(?:introduction|key ?words|index terms|ccs concepts|statement of need)\b", re.I | re.M
)
_REFERENCES = re.compile(r"^[\d. ]*(?:references|bibliography)[\d \t]*$", re.I | re.M)
_ABSTRACT_WITHIN = 4000
_LONGEST_ABSTRACT = 2000


def reads_like_a_paper(text: str) -> bool:
    return bool(_ABSTRACT.search(text, 0, _ABSTRACT_WITHIN) and _AFTER_ABSTRACT.search(text)) or bool(
        (references := _REFERENCES.search(text)) and references.start() > _LONGEST_ABSTRACT
    )


def paper_work(text: str, source: str, title: str = "") -> Work:
    """Without a heading that announces the abstract, the opening stands in for it."""
    heading = _ABSTRACT.search(text, 0, _ABSTRACT_WITHIN)
    first_line, _, rest = text.strip().partition("\n")
    opening = (text[heading.end() :] if heading else rest or first_line)[:_LONGEST_ABSTRACT]
    return new_work(
        source,
        title or first_line[:200],
        abstract=_AFTER_ABSTRACT.split(opening)[0],
        full_text=text,
    )
