"""The work queue: a draft's weak spots, less those that a chair has checked."""

import zlib
from dataclasses import dataclass

import numpy as np
from django.db.models import Q, QuerySet

from apps.assignment.board import Board, board_of
from apps.assignment.findings import PAPER_FINDINGS, REVIEWER_FINDINGS
from apps.assignment.models import Checked, Draft
from apps.conferences.access import Access, Refused
from chairside._arrays import Bools

WEAK_SPOTS = {name: finding for name, finding in (PAPER_FINDINGS | REVIEWER_FINDINGS).items() if finding.fix}


@dataclass(frozen=True)
class Spots:
    """Masks over papers or reviewers."""

    found: Bools
    checked: Bools

    @property
    def open(self) -> Bools:
        return self.found & ~self.checked


def _subject(board: Board, name: str, at: int) -> tuple[str, int]:
    """The key of a finding's paper or reviewer, and a fingerprint of their pairs."""
    papers, reviewers = board.conference.papers, board.conference.reviewers
    if name in PAPER_FINDINGS:
        key, partners = papers[at].id, [reviewers[reviewer].id for _, reviewer in board.panel(at)]
    else:
        key, partners = reviewers[at].id, [papers[paper].id for paper, _ in board.papers_of(at)]
    return key, zlib.crc32(repr(sorted(partners)).encode())


def checks_of(access: Access, draft: Draft) -> QuerySet[Checked]:
    """Whether a co-chair's check on a reviewer holds here too would tell if they have a hidden paper."""
    if access.sees_everything:
        return draft.checks.all()
    visible = ~Q(subject__in=access.barred_papers().values("key"))
    return draft.checks.filter(Q(visible, finding__in=PAPER_FINDINGS) | Q(by=access.user))


def weak_spots(access: Access, draft: Draft) -> dict[str, Spots]:
    board = board_of(access, draft)
    checks = set(checks_of(access, draft).values_list("finding", "subject", "fingerprint"))
    spots = {}
    for name, finding in WEAK_SPOTS.items():
        found = finding.select(board)
        checked = np.zeros_like(found)
        keys = {key for finding_name, key, _ in checks if finding_name == name}
        entries = board.conference.papers if name in PAPER_FINDINGS else board.conference.reviewers
        for at in np.flatnonzero(found).tolist() if keys else ():
            checked[at] = entries[at].id in keys and (name, *_subject(board, name, at)) in checks
        spots[name] = Spots(found, checked)
    return spots


def set_checked(access: Access, draft: Draft, name: str, ids: list[int], *, checked: bool) -> None:
    if name == "conflict":
        raise Refused("A conflict cannot be checked off. Replace the reviewer, or dismiss the conflict.")
    board = board_of(access, draft)
    known = board.roster.paper_ids if name in PAPER_FINDINGS else board.roster.reviewer_ids
    for at in np.flatnonzero(np.isin(known, ids)).tolist():
        fields = dict(
            zip(("finding", "subject", "fingerprint"), (name, *_subject(board, name, at)), strict=True)
        )
        checks_of(access, draft).filter(**fields).delete()
        if checked:
            Checked.objects.create(conference=access.conference, draft=draft, by=access.user, **fields)
