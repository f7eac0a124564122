from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

import numpy as np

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
        rank = {kind: at for at, kind in enumerate(Kind)}
        ordered = sorted(leads, key=lambda lead: (lead[2].possible, rank[lead[2].kind]))
        self._grounds = [ground for _, _, ground in ordered]
        sizes = [len(papers) * len(reviewers) for papers, reviewers, _ in ordered]
        grounds = np.repeat(np.arange(len(ordered)), sizes)
        rows = [(paper, reviewers) for papers, reviewers, _ in ordered for paper in papers]
        papers = np.array([paper for paper, _ in rows], dtype=np.int64).repeat(
            [len(row[1]) for row in rows] or 0
        )
        keys = papers << 32 | np.fromiter(chain.from_iterable(row[1] for row in rows), np.int64)
        kinds = np.array([rank[ground.kind] for ground in self._grounds], dtype=np.int64)[grounds]
        _, kept = np.unique(keys * len(Kind) + kinds, return_index=True)
        kept = kept[np.lexsort((kept, keys[kept]))]
        self._keys, starts = np.unique(keys[kept], return_index=True)
        self._ground_positions = grounds[kept]
        self._starts = starts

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
