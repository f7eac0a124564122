"""Creating and forking drafts."""

from typing import Any

from django.db import transaction

from apps.assignment.changes import PairId, States, conflicted, lock, record, wound_back
from apps.assignment.models import Draft, State
from apps.conferences.access import Access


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


def states_at(draft: Draft, version: int) -> dict[PairId, State]:
    """Every pair of the draft as it was, hidden papers included."""
    now = {(p, r): State(state) for p, r, state in draft.pairs.values_list("paper", "reviewer", "state")}
    return {pair: state for pair, state in (now | wound_back(draft, version)).items() if state}
