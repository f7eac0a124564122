"""Reads a line from a list of declared collaborators."""

import re
from typing import NamedTuple

_EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_BRACKETED = re.compile(r"\((.*)\)")
_LABEL = re.compile(r"^[\w ]{,20}:")
_EVERYONE = re.compile(r"(?:all|everyone|everybody|anyone)\b(?: (?:at|from|of|in)\b)?", re.IGNORECASE)


class Collaborator(NamedTuple):
    """`names` are the ways to read the person's name. `institution` is set where all its people are meant."""

    names: list[str]
    emails: list[str]
    affiliation: str
    institution: str


def read_collaborator(line: str) -> Collaborator:
    """Understands "Name (Place)", "Name, Place", "Family, Given", addresses, "All (Place)" and "Place"."""
    emails = _EMAIL.findall(line)
    text = _LABEL.sub("", _EMAIL.sub("", line)).strip(" <>-*•")
    bracketed = _BRACKETED.search(text)
    affiliation = bracketed[1] if bracketed else ""
    text = _BRACKETED.sub("", text).strip()
    if everyone := _EVERYONE.match(text):
        return Collaborator([], emails, "", affiliation or text[everyone.end() :].strip(" ,:"))
    parts = [part.strip() for part in re.split(r",| - |\t| and ", text)]
    names = [", ".join(parts[:2])] if len(parts) > 1 else []
    if " " in parts[0]:
        names += [part for part in parts if " " in part]
    is_bare = not emails and not bracketed and (len(parts) == 1 or "univ" in parts[0].lower())
    return Collaborator(names, emails, affiliation or ", ".join(parts[1:]), text if is_bare else "")
