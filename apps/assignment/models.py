from enum import IntFlag

from django.db import models
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import User
from apps.conferences.models import ConferenceRow, Paper, Person
from apps.jobs.models import Job
from chairside._weights_file import SIGNAL_LABELS, Model, model_from
from chairside._wording import listed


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
    published_at = models.DateTimeField(null=True, help_text="Set on the frozen copy that publishing makes.")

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


class MergedPaper(ConferenceRow):
    """The source's changes to this paper, up to `version`, were settled in a merge into the target."""

    source = models.ForeignKey(Draft, models.CASCADE, related_name="+")
    target = models.ForeignKey(Draft, models.CASCADE, related_name="+")
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    change = models.ForeignKey(Change, models.CASCADE, null=True, related_name="+")


class Note(ConferenceRow):
    """On a paper or, with a reviewer, on a pair. All drafts share it."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="+")
    reviewer = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    author_name = models.CharField(max_length=200, help_text="Kept as text, since notes travel in files.")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)


class Checked(ConferenceRow):
    """A chair has looked at an item of the work queue. It comes back when its pairs change."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="checks")
    finding = models.CharField(max_length=30)
    subject = models.CharField(max_length=255, help_text="The key of the paper or the reviewer.")
    fingerprint = models.BigIntegerField()
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")


class Approval(ConferenceRow):
    """A chair's consent to publishing the part of one version that they can see."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="approvals")
    version = models.PositiveIntegerField()
    by = models.ForeignKey(User, models.CASCADE, related_name="+")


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
    details = models.JSONField(default=dict, help_text="The gap, load histograms and what fairness cost.")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class Prices(ConferenceRow):
    """From a draft's latest solve. They only save time, so they may be stale or missing."""

    draft = models.OneToOneField(Draft, models.CASCADE, related_name="+")
    by_reviewer = models.JSONField(help_text="By the reviewer's key.")


class WeightSet(ConferenceRow):
    """Named weights, learned or uploaded, to choose from when solving."""

    name = models.CharField(max_length=100)
    content = models.JSONField(help_text="The versioned file of weights.")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["conference", "name"], name="one_weight_set_per_name")]

    @property
    def model(self) -> Model:
        return model_from(self.content)

    @property
    def label(self) -> str:
        """The name, with a warning where signals weigh nothing only for lack of data."""
        unlearned = listed([SIGNAL_LABELS[signal].lower() for signal in self.model.unlearned])
        return f"{self.name} (ignores {unlearned})" if unlearned else self.name
