"""The reviews that one user may see, which are all that their calibration is fitted to.

Filtering a shared fit would not do: a reviewer's harshness carries the scores of every paper that they read.
"""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

import chairside
from apps.calibration.models import Setup
from apps.calibration.selectors import current_setup, reviews_in
from apps.conferences.access import Access
from apps.conferences.cache import RecentValues
from apps.conferences.roster import Roster, visible_roster
from chairside.calibration import Options


@dataclass(frozen=True)
class Evidence:
    """`roster` has the reviews, and only the reviewers who wrote them. `digest` is of all that a fit uses."""

    roster: Roster
    options: Options
    digest: str

    @property
    def conference(self) -> chairside.Conference:
        return self.roster.conference


_evidence: RecentValues[Evidence] = RecentValues(4)


def evidence_of(access: Access, setup: Setup | None = None) -> Evidence:
    chosen = setup or current_setup()
    reading = chosen.score_question, chosen.confidence_question, chosen.use_confidence, chosen.options
    key = access.conference.revision, access.hidden_paper_ids, reading
    return _evidence.get(key, lambda: _load(visible_roster(access), chosen))


def _load(roster: Roster, setup: Setup) -> Evidence:
    reviews = reviews_in(roster, setup)
    writers = sorted({review.reviewer for review in reviews})
    position = {old: new for new, old in enumerate(writers)}
    conference = chairside.Conference(
        papers=roster.conference.papers,
        reviewers=[roster.conference.reviewers[at] for at in writers],
        reviews=[replace(review, reviewer=position[review.reviewer]) for review in reviews],
    )
    table = np.array([(r.paper, r.reviewer, r.score, r.confidence) for r in conference.reviews], dtype=float)
    digest = hashlib.sha256(repr((conference.shape, setup.options)).encode() + table.tobytes()).hexdigest()
    return Evidence(Roster(conference, roster.paper_ids, roster.reviewer_ids[writers]), setup.options, digest)
