from typing import Any

from django import forms

from apps.conferences.models import Person
from chairside import Bid

NONE = "none"
LEVELS = [(str(level.value), level.label.capitalize()) for level in reversed(Bid)] + [(NONE, "No bid")]


class BidForm(forms.Form):
    level = forms.TypedChoiceField(choices=LEVELS, coerce=lambda value: None if value == NONE else int(value))
    suggested = forms.IntegerField(required=False)
    replace = forms.BooleanField(required=False)


class AreasForm(forms.Form):
    areas = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple, label="Your areas")

    def __init__(self, data: Any = None, *, offered: list[str], own: list[str]) -> None:
        chosen = set(map(str.casefold, own))
        super().__init__(data, initial={"areas": [area for area in offered if area.casefold() in chosen]})
        self.fields["areas"].choices = [(area, area) for area in offered]  # type: ignore[attr-defined]


class LoadRequestForm(forms.Form):
    most = forms.IntegerField(label="The most papers that you can review", min_value=0, max_value=10_000)
    note = forms.CharField(label="A note for the chairs", required=False, max_length=500)

    def __init__(self, *args: Any, reviewer: Person) -> None:
        super().__init__(*args)
        self._limit = reviewer.max_load

    def clean_most(self) -> int:
        if self._limit is not None and self.cleaned_data["most"] >= self._limit:
            raise forms.ValidationError(f"Your limit is {self._limit} already.")
        return self.cleaned_data["most"]
