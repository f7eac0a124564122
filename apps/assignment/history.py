"""A draft's past versions."""

from django.db import transaction

from apps.assignment.board import Board, board_of
from apps.assignment.changes import PairId, apply_change, conflicted, lock
from apps.assignment.models import Change, Draft, PairChange, State
from apps.conferences.access import Access, Refused
from chairside.matching import Options


def _way_back(access: Access, draft: Draft, version: int) -> dict[PairId, State]:
    """The states at `version` of the visible pairs that have changed since."""
    later = PairChange.objects.filter(
        change__draft=draft, change__version__gt=version, paper__in=access.papers()
    )
    rows = later.order_by("-change__version").values_list("paper", "reviewer", "before")
    return {(paper, reviewer): State(before) for paper, reviewer, before in rows}


def board_at(access: Access, draft: Draft, version: int) -> Board:
    """Judged by today's data, with the options of the solve that was then the latest."""
    board = board_of(access, draft)
    if version >= draft.version:
        return board
    run = draft.runs.filter(version__lte=version).order_by("pk").last()
    return board.changed(_way_back(access, draft, version), Options.from_dict(run.options) if run else None)


@transaction.atomic
def restore(access: Access, draft: Draft, version: int, *, seen_version: int) -> Change | None:
    """Go back as a new change. A pair that has since become conflicted stays out."""
    lock(draft)
    if not 1 <= version <= draft.version:
        raise Refused(f"There is no version {version}.")
    states = _way_back(access, draft, version)
    states |= dict.fromkeys(
        conflicted(pair for pair, state in states.items() if State.ASSIGNED in state), State.NONE
    )
    return apply_change(access, draft, states, action="restore", seen_version=seen_version)
