"""Picks the institutions out of an affiliation as people type it."""

import re
from collections.abc import Container, Iterator

from chairside._name_lists import word_set
from chairside._names import fold

_BETWEEN_INSTITUTIONS = re.compile(r"[;|/\n]")
_CONJUNCTION = re.compile(r" (?:&|and|\+) ")
_BETWEEN_PARTS = re.compile(r"[,()\[\]]| [-–] ")
_DOTTED = re.compile(r"\b([A-Za-z])[./](?=[A-Za-z]\b)")
_UNIVERSITY = re.compile(r"\b(?:univ(?:ersi[td]\w*)?|uni|uniwersytet)\b|^u\b(?= )")
_FILLERS = word_set("the of at in and for de di du der des del della degli studi da do la fur zu")
_SPELLINGS = {
    "centre": "center",
    "dept": "department",
    "iiit": "international institute information technology",
    "iit": "indian institute technology",
    "inst": "institute",
    "institut": "institute",
    "lab": "laboratory",
    "laboratories": "laboratory",
    "labs": "laboratory",
    "muenchen": "munich",
    "munchen": "munich",
    "natl": "national",
    "suny": "state university new york",
    "technische": "technical",
    "tu": "technical university",
    "uc": "university california",
}
_COMPANY_ENDING = re.compile(
    r"(?: (?:ag|ai|co|company|corp|corporation|gmbh|group|inc|laboratory|limited"
    r"|llc|ltd|research|technologies))+$"
)
_UNIT = re.compile(
    r"\b(?:department|faculty|division|chair)\b|^(?:graduate )?school\b|^(?:state )?key laboratory"
    r"|^(?:college |institute |center |laboratory )?"
    r"(?:(?:ai|applied|artificial|computer|computing|cs|data|ece|eecs|electrical|engineering|informatics"
    r"|information|intelligence|mathematics|medicine|physics|sciences?|software|statistics) ?)+$"
)
# These names mean little without the campus that follows them.
_SYSTEMS = re.compile(
    r"university (?:california|colorado|illinois|maryland|massachusetts|nebraska|north carolina|texas"
    r"|wisconsin|technology|applied sciences)|technical university"
    r"|(?:california )?state university(?: new york)?"
    r"|(?:indian|international|national) institute (?:information )?technology"
)
_NO_INSTITUTION = re.compile(
    r"(?:independent|freelance|self|private|individual|unaffiliated|retired|anonymous)"
    r"(?: (?:researcher|scholar|consultant|employed|author|institution))?"
    r"|(?:phd |graduate )?student|researcher|professor|freelancer|personal|home|none|na|nil|null|nan|no"
    r"|unknown|tba|tbd|test|other|x+|.?|not (?:applicable|available|affiliated)"
    r"|(?:no )?(?:affiliation|organi[sz]ation)"
    r"|university|institute|institution|college|company|industry|research|inc|ltd"
    r"|usa?|uk|united (?:states|kingdom)|(?:pr )?china|india|japan|(?:south )?korea|germany|france|italy"
    r"|spain|canada|australia|brazil|singapore|switzerland|netherlands|israel"
)


def institutions_in(affiliation: str, known: Container[str] = ()) -> list[str]:
    """The plain names of the institutions, without departments, places and placeholders.

    "Dept. of Physics, Univ. of Elm, Norway" gives "university elm". A `known` name counts wherever it stands.
    """
    pieces = _BETWEEN_INSTITUTIONS.split(_DOTTED.sub(r"\1", affiliation))
    return list(dict.fromkeys(name for piece in pieces for name in _institutions(piece, known)))


def plain_name(name: str) -> str:
    text = _UNIVERSITY.sub("university", fold(_DOTTED.sub(r"\1", name)))
    words = (_SPELLINGS.get(word, word) for word in text.split() if word not in _FILLERS)
    return _COMPANY_ENDING.sub("", " ".join(words))


def _institutions(piece: str, known: Container[str]) -> list[str]:
    parts = [part for part in _with_campuses(_parts(piece, known)) if not _NO_INSTITUTION.fullmatch(part)]
    listed = [part for part in parts if part in known]
    parts = [part for part in parts if not _UNIT.search(part) or "university" in part]
    for word in ("university", "academy"):
        if named := [_without_unit(part) for part in parts if word in part]:
            return listed + named
    return listed or [part for part in parts if "institute" in part or "college" in part][:1] or parts[:1]


def _parts(piece: str, known: Container[str]) -> Iterator[str]:
    for part in _BETWEEN_PARTS.split(piece):
        # "Google and Elm University" are two, "University of Science and Technology" is one.
        sides = [plain_name(side) for side in _CONJUNCTION.split(part)]
        are_several = all(side in known or "university" in side for side in sides)
        yield from filter(None, sides if are_several else [plain_name(part)])


def _with_campuses(parts: Iterator[str]) -> Iterator[str]:
    for part in parts:
        campus = next(parts, "") if _SYSTEMS.fullmatch(part) else ""
        yield part if _NO_INSTITUTION.fullmatch(campus) or _UNIT.search(campus) else f"{part} {campus}"


def _without_unit(part: str) -> str:
    """ "elm university school medicine" is part of "elm university"."""
    return re.sub(r"(?<=\w university) (?:department|faculty|school|college|medical|hospital)\b.*", "", part)
