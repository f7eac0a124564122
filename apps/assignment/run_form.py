from typing import Any

from django import forms

from chairside import InputError
from chairside.matching import Objective, Options, Weights

_OBJECTIVES = {
    Objective.BLEND: "All signals together: bids, subject areas, affinity and citations",
    Objective.BIDS: "Bids alone",
    Objective.SCORE: "Affinity scores alone",
}


def _count(label: str, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=1_000_000, **options)


def _weight(label: str) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=0)


class RunForm(forms.Form):
    objective = forms.ChoiceField(label="Match by", choices=_OBJECTIVES, widget=forms.RadioSelect)
    reviews = _count("Reviews per paper")
    min_load = _count("Fewest papers per reviewer", required=False)
    max_load = _count("Most papers per reviewer", required=False)
    affinity = _weight("Affinity")
    topic = _weight("Subject areas")
    bid = _weight("Bids")
    citation = _weight("Citations")
    seed = _count("Seed", help_text="Decides between equally good assignments.")

    def __init__(self, data: Any, current: Options) -> None:
        initial = current.as_dict()
        super().__init__(data, initial=initial | initial["weights"])

    def clean(self) -> None:
        if self.errors:
            return
        values = dict(self.cleaned_data)
        try:
            weights = Weights(**{signal: values.pop(signal) for signal in Weights().shares()})
            self.options = Options(weights=weights, **values)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
