from django.db import models

import chairside
from apps.conferences.models import ConferenceRow, Paper, Person


class Origin(models.TextChoices):
    IMPORTED = "imported"
    CHAIR = "chair", "Set by a chair"
    CONFIRMED = "confirmed", "Confirmed by the reviewer"
    CHANGED = "changed", "Changed by the reviewer"


class Bid(ConferenceRow):
    """Silence has no row, and a conflict is a `Conflict`."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="bids", db_index=False)
    reviewer = models.ForeignKey(Person, models.CASCADE, related_name="bids")
    level = models.SmallIntegerField(choices=[(level.value, level.label) for level in chairside.Bid])
    origin = models.CharField(max_length=10, choices=Origin)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper", "reviewer"], name="one_bid_per_pair")]
