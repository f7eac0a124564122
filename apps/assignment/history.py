"""A draft's past versions."""

from django.db import transaction

from apps.assignment.board import Board, board_of
from apps.assignment.changes import apply_change, conflicted, lock, visible_among, wound_back
from apps.assignment.models import Change, Draft, State
from apps.conferences.access import Access, Refused
from chairside.matching import Options


def board_at(access: Access, draft: Draft, version: int) -> Board:
    """Judged by today's data, with the options of the solve that was then the latest."""
    board = board_of(access, draft)
    if version >= draft.version:
        return board
    run = draft.runs.filter(version__lte=version).order_by("pk").last()
    return board.changed(wound_back(draft, version), Options.from_dict(run.options) if run else None)


@transaction.atomic
def restore(access: Access, draft: Draft, version: int, *, seen_version: int) -> Change | None:
    """Go back as a new change. A pair that has since become conflicted stays out."""
    lock(draft)
    if not 1 <= version <= draft.version:
        raise Refused(f"There is no version {version}.")
    earlier = wound_back(draft, version)
    visible = visible_among(access, {paper for paper, _ in earlier})
    states = {pair: state for pair, state in earlier.items() if pair[0] in visible}
    states |= dict.fromkeys(
        conflicted(pair for pair, state in states.items() if State.ASSIGNED in state), State.NONE
    )
    return apply_change(access, draft, states, action="restore", seen_version=seen_version)
