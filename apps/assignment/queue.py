"""The work queue: a draft's weak spots, less those that a chair has checked."""

from dataclasses import dataclass

import numpy as np

from apps.assignment.board import Board
from apps.assignment.findings import PAPER_FINDINGS, REVIEWER_FINDINGS
from apps.assignment.models import Checked, Draft
from apps.conferences.access import Access, Refused
from chairside._arrays import Bools, Ints

WEAK_SPOTS = {name: finding for name, finding in (PAPER_FINDINGS | REVIEWER_FINDINGS).items() if finding.fix}


@dataclass(frozen=True)
class Spots:
    """Masks over papers or reviewers."""

    found: Bools
    checked: Bools

    @property
    def open(self) -> Bools:
        return self.found & ~self.checked


def subjects(board: Board, name: str) -> tuple[Ints, Ints]:
    """The ids of the papers or reviewers that a finding is about, and a fingerprint of each one's pairs."""
    assigned, roster = board.assigned, board.roster
    if name in PAPER_FINDINGS:
        ids, own, partners = roster.paper_ids, assigned.papers, roster.reviewer_ids[assigned.reviewers]
    else:
        ids, own, partners = roster.reviewer_ids, assigned.reviewers, roster.paper_ids[assigned.papers]
    fingerprints = np.zeros(len(ids), dtype=np.int64)
    np.add.at(fingerprints, own, (partners * 2654435761 % 2**31) ** 2 % 1_000_000_007)
    return ids, fingerprints


def weak_spots(board: Board, draft: Draft) -> dict[str, Spots]:
    checks = set(draft.checks.values_list("finding", "subject", "fingerprint"))
    spots = {}
    for name, finding in WEAK_SPOTS.items():
        found = finding.select(board)
        checked = np.zeros_like(found)
        if any(check[0] == name for check in checks):
            ids, fingerprints = subjects(board, name)
            for at in np.flatnonzero(found):
                checked[at] = (name, ids[at], fingerprints[at]) in checks
        spots[name] = Spots(found, checked)
    return spots


def set_checked(
    access: Access, draft: Draft, board: Board, name: str, ids: list[int], *, checked: bool
) -> None:
    if name == "conflict":
        raise Refused("A conflict cannot be checked off. Replace the reviewer, or dismiss the conflict.")
    known, fingerprints = subjects(board, name)
    for at in np.flatnonzero(np.isin(known, ids)):
        fields = {"finding": name, "subject": int(known[at]), "fingerprint": int(fingerprints[at])}
        draft.checks.filter(**fields).delete()
        if checked:
            Checked.objects.create(conference=access.conference, draft=draft, **fields)
