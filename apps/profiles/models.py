from django.db import models

from apps.conferences.models import ConferenceRow, Paper, Person


class Publication(ConferenceRow):
    reviewer = models.ForeignKey(Person, models.CASCADE, related_name="publications")
    title = models.TextField()
    abstract = models.TextField(default="")
    year = models.PositiveIntegerField(null=True)
    authors = models.JSONField(default=list)
    excluded = models.BooleanField(default=False)


class Citation(ConferenceRow):
    """The paper cites the reviewer."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="citations")
    reviewer = models.ForeignKey(Person, models.CASCADE, related_name="citations")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper", "reviewer"], name="one_citation_per_pair")]


class Signal(ConferenceRow):
    """A papers × reviewers matrix of scores, in files that never change."""

    IMPORTED = "imported"

    source = models.CharField(max_length=50)
    name = models.CharField(max_length=64, help_text="Of its files in the conference's folder.")
    fingerprint = models.CharField(max_length=64, help_text="Of its inputs, to tell when it is out of date.")
    created_at = models.DateTimeField(auto_now_add=True)
