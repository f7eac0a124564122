"""Creating, forking and deleting drafts."""

from itertools import count
from typing import Any

from django.db import transaction

from apps.assignment.changes import PairId, States, conflicted, lock, record, wound_back
from apps.assignment.models import Draft, State
from apps.conferences.access import Access, Refused
from apps.jobs.models import ACTIVE_STATES, Job


@transaction.atomic
def create_draft(access: Access, name: str, states: States, *, action: str, **fields: Any) -> Draft:
    """A draft whose first version holds `states`, less any assigned pair that has a conflict."""
    draft = Draft.objects.create(
        conference=access.conference, name=name[:200], created_by=access.user, **fields
    )
    barred = conflicted(pair for pair, state in states.items() if State.ASSIGNED in state)
    record(
        access,
        draft,
        {},
        {pair: state for pair, state in states.items() if pair not in barred},
        action=action,
    )
    return draft


@transaction.atomic
def fork(access: Access, parent: Draft, name: str, *, version: int | None = None) -> Draft:
    """A copy, hidden papers included, of the parent as it is or as it was at `version`."""
    lock(parent)
    version = parent.version if version is None else version
    draft = Draft.objects.create(
        conference=access.conference,
        name=name[:200],
        created_by=access.user,
        parent=parent,
        base_version=version,
        options=parent.options,
    )
    record(access, draft, {}, states_at(parent, version), action="fork")
    return draft


def unused_name() -> str:
    taken = list(Draft.objects.values_list("name", flat=True))
    return next(name for number in count(len(taken) + 1) if (name := f"Draft {number}") not in taken)


def reason_to_keep(access: Access, draft: Draft) -> str:
    """Why this user may not delete the draft. Empty if it is their own work, and nothing rests on it."""
    if draft.published_at:
        return "A published version cannot be deleted."
    if draft.changes.exclude(by=access.user).exists():
        return "This draft holds someone else's work, so it cannot be deleted."
    if draft.forks.exists():
        return "This draft cannot be deleted while it has a fork or a published version."
    if Job.objects.filter(state__in=ACTIVE_STATES, params__draft=draft.pk).exists():
        return "This draft is being solved. Wait for that, or cancel it under Jobs, before you delete it."
    return ""


@transaction.atomic
def delete_draft(access: Access, draft: Draft) -> None:
    lock(draft)
    if reason := reason_to_keep(access, draft):
        raise Refused(reason)
    draft.delete()


def states_at(draft: Draft, version: int) -> dict[PairId, State]:
    """Every pair of the draft as it was, hidden papers included."""
    now = {(p, r): State(state) for p, r, state in draft.pairs.values_list("paper", "reviewer", "state")}
    return {pair: state for pair, state in (now | wound_back(draft, version)).items() if state}
