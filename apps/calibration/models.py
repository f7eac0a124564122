from django.db import models

from apps.conferences.models import ConferenceRow, Paper, Person


class Review(ConferenceRow):
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="+")
    reviewer = models.ForeignKey(Person, models.CASCADE, related_name="+")
    score = models.FloatField(null=True)
    confidence = models.FloatField(null=True)
    answers = models.JSONField(null=True, help_text="The number given to each scored question, by its title.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper", "reviewer"], name="one_review_per_pair")]
