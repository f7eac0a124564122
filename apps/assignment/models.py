from enum import IntFlag

from django.db import models
from django.urls import reverse

from apps.accounts.models import User
from apps.conferences.models import ConferenceRow, Paper, Person
from apps.jobs.models import Job


class State(IntFlag):
    """What a draft says about one pair. Pinned and started pairs are also assigned."""

    NONE = 0
    ASSIGNED = 1
    PINNED = 2
    STARTED = 4
    BANNED = 8


class Draft(ConferenceRow):
    """An assignment being worked on. Each change raises `version` by one."""

    name = models.CharField(max_length=200)
    version = models.PositiveIntegerField(default=0)
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="forks")
    base_version = models.PositiveIntegerField(
        null=True, help_text="The parent's version when this was forked."
    )
    options = models.JSONField(default=dict, help_text="Of its latest solve, by which its pairs are judged.")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    updated_at = models.DateTimeField(auto_now=True)

    def get_absolute_url(self) -> str:
        return reverse("assignment:papers", args=[self.conference.slug, self.pk])


class Pair(ConferenceRow):
    draft = models.ForeignKey(Draft, models.CASCADE, related_name="pairs", db_index=False)
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="+")
    reviewer = models.ForeignKey(Person, models.CASCADE, related_name="+")
    role = models.CharField(max_length=20)
    state = models.SmallIntegerField(help_text="Flags of State, never NONE.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["draft", "paper", "reviewer"], name="one_state_per_pair")
        ]


class Change(ConferenceRow):
    """An entry of a draft's log. It names no paper or person, so that it can be shown to any member."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="changes")
    version = models.PositiveIntegerField()
    action = models.CharField(max_length=30)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["draft", "version"], name="one_change_per_version")]


class PairChange(ConferenceRow):
    change = models.ForeignKey(Change, models.CASCADE, related_name="items")
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="+")
    reviewer = models.ForeignKey(Person, models.CASCADE, related_name="+")
    before = models.SmallIntegerField()
    after = models.SmallIntegerField()


class Run(ConferenceRow):
    """One solve, never altered. Its pairs are those of `draft` at `version`."""

    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="run")
    draft = models.ForeignKey(Draft, models.CASCADE, related_name="runs")
    version = models.PositiveIntegerField()
    revision = models.CharField(max_length=64, help_text="The conference's revision that was solved.")
    options = models.JSONField()
    objective = models.FloatField()
    optimal = models.BooleanField()
    seconds = models.FloatField()
    notes = models.JSONField(default=list)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
