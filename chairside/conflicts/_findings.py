from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

import numpy as np

from chairside._arrays import Ints
from chairside._pairs import Pairs


class Kind(StrEnum):
    """Why a pair is in conflict, gravest first."""

    AUTHOR = "author"
    COLLABORATOR = "collaborator"
    INSTITUTION = "institution"
    SUBMISSION = "submission"
    PUBLICATION = "publication"


@dataclass(frozen=True, slots=True)
class Ground:
    """One piece of evidence. It is only `possible` where it rests on a name that others may share.

    `other_paper` is the position of the submission that the two wrote together. The evidence does not name
    it, since whoever may see this paper may not be allowed to see that one.
    """

    kind: Kind
    evidence: str
    possible: bool = False
    other_paper: int | None = None

    def __str__(self) -> str:
        return f"possible: {self.evidence}" if self.possible else self.evidence


Lead = tuple[Sequence[int], Sequence[int], Ground]
"""Every one of these papers is in conflict with every one of these reviewers."""


class Findings:
    """Detected conflicts. A pair has at most one ground of each kind, the surest and gravest first."""

    def __init__(self, leads: Iterable[Lead]) -> None:
        leads = list(leads)
        self._grounds = [lead[2] for lead in leads]
        keys, positions = _crossed([lead[0] for lead in leads], [lead[1] for lead in leads])
        rank = {kind: at for at, kind in enumerate(Kind)}
        kinds = np.array([rank[ground.kind] for ground in self._grounds], dtype=np.int64)[positions]
        possible = np.array([ground.possible for ground in self._grounds], dtype=np.int64)[positions]
        # Of a pair's grounds of one kind, the first sure one stays, or else the first.
        slots = keys * len(Kind) + kinds
        order = np.argsort(slots * 2 + possible, kind="stable")
        kept = order[np.diff(slots[order], prepend=-1) != 0]
        kept = kept[np.argsort(keys[kept] * 2 + possible[kept], kind="stable")]
        self._starts = np.flatnonzero(np.diff(keys[kept], prepend=-1))
        self._keys, self._ground_positions = keys[kept[self._starts]], positions[kept]

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[tuple[int, int, list[Ground]]]:
        """Each paper and reviewer, by position and in that order, with their grounds."""
        grounds = [self._grounds[at] for at in self._ground_positions.tolist()]
        starts = self._starts.tolist()
        for key, start, end in zip(self._keys.tolist(), starts, chain(starts[1:], [None]), strict=False):
            yield key >> 32, key & 0xFFFFFFFF, grounds[start:end]

    def pairs(self) -> Pairs:
        """The pairs with their first ground as the reason, as `Conference.conflicts` holds them."""
        reasons = np.array([str(ground) for ground in self._grounds], dtype=object)
        return Pairs(self._keys >> 32, self._keys & 0xFFFFFFFF, reasons[self._ground_positions[self._starts]])


def _crossed(papers_of: list[Sequence[int]], reviewers_of: list[Sequence[int]]) -> tuple[Ints, Ints]:
    """The key of each pair of each lead, and the position of that lead."""
    papers, reviewers = (np.fromiter(chain.from_iterable(of), np.int64) for of in (papers_of, reviewers_of))
    heights, widths = (np.fromiter(map(len, of), np.int64) for of in (papers_of, reviewers_of))
    lead_of_paper = np.arange(len(heights)).repeat(heights)
    lengths = widths[lead_of_paper]
    shifts = (widths.cumsum() - widths)[lead_of_paper] - (lengths.cumsum() - lengths)
    places = np.arange(lengths.sum()) + shifts.repeat(lengths)
    return papers.repeat(lengths) << 32 | reviewers[places], lead_of_paper.repeat(lengths)


def ground_table(findings: Findings) -> tuple[Ints, Ints, Ints, list[Ground]]:
    """A row for each ground of each pair: the paper, the reviewer, and a position in the list of grounds."""
    keys = findings._keys.repeat(np.diff(findings._starts, append=len(findings._ground_positions)))
    return keys >> 32, keys & 0xFFFFFFFF, findings._ground_positions, findings._grounds
