from collections import Counter
from typing import Any

from django import forms

from apps.assignment.models import WeightSet
from apps.assignment.naming import Names
from apps.assignment.snapshot import Snapshot
from chairside import ChairsideError
from chairside.matching import WEIGHT_PRESETS, Objective, Options, Weights
from chairside.matching._options import BLEND_LOAD_PENALTY

_OBJECTIVES = {
    Objective.BLEND: "All signals together: bids, subject areas, affinity and citations",
    Objective.BIDS: "Bids alone",
    Objective.SCORE: "Affinity scores alone",
}
_PRESETS = {
    "": "As typed below",
    "equal": "All equal",
    "para-normal": "PARA's linear regression",
    "para-ordinal": "PARA's ordinal regression",
    "para-ssvm": "PARA's structured SVM",
}
_MOST_TAGS = 24
_PERCENTAGES = "fairness", "max_probability"


def _count(label: str, help_text: str = "", *, required: bool = False) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, min_value=0, max_value=1_000_000, required=required, help_text=help_text
    )


def _number(label: str, help_text: str = "", least: float = 0, most: float | None = None) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=least, max_value=most, required=False, help_text=help_text)


def _switch(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, help_text=help_text)


class RunForm(forms.Form):
    """Sets `options` and `only`. A field that is left empty has the library's default."""

    objective = forms.ChoiceField(label="Match by", choices=_OBJECTIVES, widget=forms.RadioSelect)
    reviews = _count("Reviews per paper", required=True)
    min_load = _count("Fewest papers per reviewer")
    max_load = _count("Most papers per reviewer")
    senior_reviews = _count("Senior PC members per paper")
    senior_min_load = _count("Fewest papers per senior")
    senior_max_load = _count("Most papers per senior")

    change_cost = _number(
        "Cost of replacing a pair",
        "A pair is replaced only if that gains more than this. With 0 the solver starts afresh.",
    )
    only_track = forms.ChoiceField(label="Only this track", required=False)
    only_papers = forms.CharField(label="Only these papers", required=False)

    one_per_institution = _switch("At most one reviewer per institution on a paper")
    no_mutual_reviews = _switch("No two authors review each other's papers")
    bid_for_everyone = _switch("Every bidder gets at least one paper that they bid for")
    within_tracks = _switch("Reviewers get papers of their own tracks only")

    load_penalty = _number(
        "Load penalty",
        f"Each paper costs a reviewer this much more than their last, which evens loads out. Empty means "
        f"{BLEND_LOAD_PENALTY} for all signals together, and otherwise 0.",
    )
    reserve = _count("Places kept free per reviewer", "Under their maximum, for late changes.")
    reserve_tag = forms.ChoiceField(label="Keep in reserve all who are tagged", required=False)
    partial = _switch("Leave papers short if they cannot all be covered")

    fairness = _number(
        "Put the worst-served papers first (% of papers)", "Try 5. The report shows what it cost.", most=100
    )
    max_probability = _number(
        "Highest chance of any pair (%)",
        "Below 100 the assignment is drawn at random, so that no bid can secure a paper. Try 50, with a seed "
        "that you keep to yourself.",
        least=0.1,
        most=100,
    )
    seed = _count("Seed", "Decides between equally good assignments, and the random draw.")

    preset = forms.ChoiceField(label="Weights", choices=_PRESETS, required=False)
    affinity = _number("Affinity")
    topic = _number("Subject areas")
    bid = _number("Bids")
    citation = _number("Citations")
    affinity_decay = _number(
        "Affinity decay", "Higher shuns poor matches more than it seeks the best.", most=50
    )
    irritation = _number("Irritation", "The cost of no bid. An unwilling bid costs twice this.", most=100)
    max_disappointment = _number("Cap on a bid's reward", "A lone bid earns most, which invites collusion.")
    graded_topics = _switch("Secondary and related areas count for less than primary ones")

    def __init__(self, data: Any, current: Options, snapshot: Snapshot, only: str = "") -> None:
        initial: dict[str, Any] = current.as_dict() | {"only_papers": only}
        initial |= {name: float(f"{100 * initial[name]:g}") for name in _PERCENTAGES}
        super().__init__(data, initial=initial | initial["weights"])
        self._snapshot, conference = snapshot, snapshot.conference
        held = Counter(tag.casefold() for person in conference.reviewers for tag in person.tags)
        quotas = {tag.casefold(): count for tag, count in current.quotas.items()}
        self._tags = sorted({tag for tag, _ in held.most_common(_MOST_TAGS)} | (quotas.keys() & held.keys()))
        for tag in self._tags:
            self.fields[f"quota:{tag}"] = _count(f"{tag} ({held[tag]:,})")
            self.initial[f"quota:{tag}"] = quotas.get(tag)
        named = {str(each.pk): each for each in WeightSet.objects.all()}
        self._presets = {**WEIGHT_PRESETS, **{key: each.model.weights for key, each in named.items()}}
        self.fields["preset"].choices = _PRESETS | {key: each.label for key, each in named.items()}  # type: ignore[attr-defined]
        self.tracks = sorted({paper.track for paper in conference.papers} - {""})
        for name, empty, values in (
            ("only_track", "All tracks", self.tracks),
            ("reserve_tag", "Nobody", sorted(held)),
        ):
            self.fields[name].choices = [("", empty), *zip(values, values, strict=True)]  # type: ignore[attr-defined]

    @property
    def quota_fields(self) -> list[forms.BoundField]:
        return [self[f"quota:{tag}"] for tag in self._tags]

    def clean(self) -> None:
        if self.errors:
            return
        values = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        values |= {name: values[name] / 100 for name in _PERCENTAGES if name in values}
        quotas = {tag: count for tag in self._tags if (count := values.pop(f"quota:{tag}", 0))}
        typed = {signal: values.pop(signal) for signal in Weights().shares() if signal in values}
        try:
            self.only = self._chosen_papers(values.pop("only_track", ""), values.pop("only_papers", ""))
            if preset := values.pop("preset", ""):
                weights = self._presets[preset]
            else:
                weights = Weights(**dict.fromkeys(Weights().shares(), 0.0) | typed) if typed else Weights()
            self.options = Options(weights=weights, quotas=quotas, **values)
        except ChairsideError as error:
            raise forms.ValidationError(str(error)) from error

    def _chosen_papers(self, track: str, typed: str) -> list[int] | None:
        snapshot = self._snapshot
        in_track = [
            at for at, paper in enumerate(snapshot.conference.papers) if track and paper.track == track
        ]
        return snapshot.roster.paper_ids[in_track + Names(snapshot).papers(typed)].tolist() or None
