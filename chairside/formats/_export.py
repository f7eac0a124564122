from collections.abc import Callable, Iterable, Sequence

from chairside._conference import AssignedPair, Conference
from chairside._errors import InputError
from chairside._wording import listed
from chairside.formats import _cmt
from chairside.formats._csv import write_csv


def _write_plain(conference: Conference, pairs: Sequence[AssignedPair]) -> bytes:
    rows = ((conference.papers[pair.paper].id, conference.reviewers[pair.reviewer].id) for pair in pairs)
    return write_csv(["paper", "reviewer"], rows)


_WRITERS: dict[str, Callable[[Conference, Sequence[AssignedPair]], bytes]] = {
    "csv": _write_plain,
    "cmt": _cmt.write_assignment,
}

ASSIGNMENT_FORMATS = tuple(_WRITERS)


def write_assignment(conference: Conference, pairs: Iterable[AssignedPair], format: str = "csv") -> bytes:
    """The file for one of `ASSIGNMENT_FORMATS`, or `InputError` if the conference lacks the ids it needs."""
    if format not in _WRITERS:
        raise InputError(f'"{format}" is not a format; there are {listed(ASSIGNMENT_FORMATS)}.')
    return _WRITERS[format](conference, sorted(pairs, key=lambda pair: (pair.paper, pair.reviewer)))
