from collections import defaultdict

from django.db.models import QuerySet

import chairside
from apps.calibration.models import Review, Setup
from apps.conferences.access import Access
from apps.conferences.roster import Roster


def reviews_of(access: Access) -> QuerySet[Review]:
    return Review.objects.filter(paper__in=access.papers())


def current_setup() -> Setup:
    """That of the conference in scope, or an unsaved default."""
    return Setup.objects.first() or Setup()


def reviews_in(roster: Roster, setup: Setup | None = None) -> list[chairside.Review]:
    """The reviews of this roster's papers, by position, with the score and confidence in use."""
    setup = setup or current_setup()
    fields = ["paper", "reviewer", "score", "confidence"]
    if setup.score_question or setup.confidence_question:
        fields.append("answers")
    rows = list(Review.objects.order_by("paper", "reviewer").values(*fields))
    papers = roster.paper_positions([row["paper"] for row in rows]).tolist()
    reviewers = roster.reviewer_positions([row["reviewer"] for row in rows]).tolist()

    def answer(row: dict, field: str, question: str) -> float | None:
        return (row["answers"] or {}).get(question) if question else row[field]

    return [
        chairside.Review(
            paper=paper,
            reviewer=reviewer,
            score=answer(row, "score", setup.score_question),
            confidence=answer(row, "confidence", setup.confidence_question) if setup.use_confidence else None,
        )
        for paper, reviewer, row in zip(papers, reviewers, rows, strict=True)
        if paper >= 0 and reviewer >= 0
    ]


def answers_by_question(access: Access) -> dict[str, list[float]]:
    given = defaultdict(list)
    for answers in reviews_of(access).order_by("pk").values_list("answers", flat=True):
        for question, answer in (answers or {}).items():
            given[question].append(answer)
    return dict(given)
