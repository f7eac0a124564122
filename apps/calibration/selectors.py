from django.db.models import QuerySet

import chairside
from apps.calibration.models import Review
from apps.conferences.access import Access
from apps.conferences.roster import Roster


def reviews_of(access: Access) -> QuerySet[Review]:
    return Review.objects.filter(paper__in=access.papers())


def reviews_in(roster: Roster) -> list[chairside.Review]:
    """The reviews of this roster's papers, by position, with the score and confidence in use."""
    rows = list(Review.objects.order_by("pk").values_list("paper", "reviewer", "score", "confidence"))
    papers = roster.paper_positions([row[0] for row in rows]).tolist()
    reviewers = roster.reviewer_positions([row[1] for row in rows]).tolist()
    return [
        chairside.Review(paper=paper, reviewer=reviewer, score=score, confidence=confidence)
        for paper, reviewer, (_, _, score, confidence) in zip(papers, reviewers, rows, strict=True)
        if paper >= 0 and reviewer >= 0
    ]
