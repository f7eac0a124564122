"""Late changes: what has happened since an assignment went out, and which of its pairs must stay."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from chairside._conference import AssignedPair, Conference, Role
from chairside._pairs import Pairs
from chairside.matching._loads import demands_of, is_withdrawn
from chairside.matching._options import Options
from chairside.matching._signals import Signals


@dataclass(frozen=True, kw_only=True)
class LateChanges:
    """Events, by position. A reviewer who drops out has a new maximum load of 0."""

    max_loads: Mapping[int, int] = field(default_factory=dict)
    withdrawn: Collection[int] = ()
    one_more_review: Collection[int] = ()
    conflicts: Pairs = field(default_factory=Pairs)

    def applied_to(
        self, conference: Conference, options: Options, previous: Sequence[AssignedPair]
    ) -> Conference:
        """The conference as it now stands, to assign with `Options.late` and `previous`."""
        papers, reviewers = list(conference.papers), list(conference.reviewers)
        demands = demands_of(papers, options)
        held = Counter(pair.paper for pair in previous if reviewers[pair.reviewer].role == Role.REVIEWER)
        for at in self.one_more_review:
            papers[at] = replace(papers[at], reviews=max(int(demands[at]), held[at]) + 1)
        for at in self.withdrawn:
            papers[at] = replace(papers[at], withdrawn=True)
        for at, most in self.max_loads.items():
            reviewers[at] = replace(reviewers[at], min_load=None, max_load=most)
        reasons = np.full(len(self.conflicts), "reported late", dtype=object)
        conflicts = Pairs.union(
            conference.conflicts, Pairs(self.conflicts.papers, self.conflicts.reviewers, reasons)
        )
        return replace(conference, papers=papers, reviewers=reviewers, conflicts=conflicts)


def binding_pairs(
    signals: Signals, options: Options, bans: Pairs, previous: Sequence[AssignedPair] | None
) -> tuple[dict[tuple[int, int], AssignedPair], list[str]]:
    """The pairs that must stay, and a note for each pinned or started one that events have overtaken."""
    conference = signals.conference
    pins = {(pair.paper, pair.reviewer): pair for pair in conference.assignment if pair.pinned}
    if previous is None:
        return pins, []
    pins |= {(pair.paper, pair.reviewer): pair for pair in previous if pair.pinned or pair.started}
    keys, notes = sorted(pins), []
    where = Pairs.of(keys)
    barred = Pairs.union(signals.conflicts, bans).contains(where.papers, where.reviewers)
    started = Counter(reviewer for (_, reviewer), pair in pins.items() if pair.started)
    for key, is_barred in zip(keys, barred.tolist(), strict=True):
        pair, paper, reviewer = pins[key], conference.papers[key[0]], conference.reviewers[key[1]]
        if is_barred:
            cause = "they have a conflict with it or are banned from it"
        elif is_withdrawn(paper):
            cause = "the paper is withdrawn"
        elif options.late and not pair.started and reviewer.max_load is not None:
            started[key[1]] += 1
            if started[key[1]] <= reviewer.max_load:
                continue
            cause = f"their maximum load is now {reviewer.max_load}"
        else:
            continue
        del pins[key]
        state = "had started on" if pair.started else "was pinned to"
        notes.append(f"Reviewer {reviewer.id} {state} paper {paper.id}, but {cause}.")
    return pins, notes
