from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from enum import StrEnum
from numbers import Integral
from typing import Any

from chairside._errors import InputError


class Objective(StrEnum):
    BLEND = "blend"
    BIDS = "bids"
    SCORE = "score"


@dataclass(frozen=True, kw_only=True)
class Weights:
    """How much each signal counts in `blend`. Only their ratios matter."""

    affinity: float = 0.3
    topic: float = 0.1
    bid: float = 0.5
    citation: float = 0.1

    def __post_init__(self) -> None:
        values = asdict(self).values()
        if not all(math.isfinite(value) and value >= 0 for value in values) or not any(values):
            raise InputError("Weights cannot be negative, and at least one must be above zero.")

    def shares(self) -> dict[str, float]:
        """The weights by signal, scaled to sum to 1."""
        values = asdict(self)
        return {signal: value / sum(values.values()) for signal, value in values.items()}


def _from_para(affinity: float, bid: float, topic: float, citation: float) -> Weights:
    # PARA's affinity feature spans only e^-0.1 to 1, and ours is stretched to span 0 to 1.
    return Weights(affinity=affinity * -math.expm1(-0.1), topic=topic, bid=bid, citation=citation)


WEIGHT_PRESETS: Mapping[str, Weights] = {
    "equal": Weights(affinity=1, topic=1, bid=1, citation=1),
    "para-normal": _from_para(0.1547, 0.2936, 0.2766, 0.1989),
    "para-ordinal": _from_para(0.2482, 3.5782, 2.2347, 1.7279),
    "para-ssvm": _from_para(0.0, 1.0022, 0.0823, 1.4913),
}
"""The `para` sets are the columns of Table 1 in PARA, which were fitted to a single conference."""

BLEND_LOAD_PENALTY = 0.05
_LARGEST = 1e9
_MOST_COUNTED = 1_000_000
_RANGES = {
    "load_penalty": (0, _LARGEST),
    "change_cost": (0, _LARGEST),
    "affinity_decay": (0, 50),
    "irritation": (0, 100),
    "max_disappointment": (0, _LARGEST),
    "fairness": (0, 1),
    "max_probability": (0.001, 1),
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Numbers of reviews and loads apply to the papers and reviewers that have none of their own."""

    objective: Objective = Objective.BLEND
    reviews: int = 3
    min_load: int | None = None
    max_load: int | None = None
    weights: Weights = field(default_factory=Weights)
    seed: int = 0

    affinity_decay: float = 0.1
    irritation: float = 0.5
    max_disappointment: float | None = None
    graded_topics: bool = False
    load_penalty: float | None = None
    """What each paper of a reviewer costs more than their one before. None: on for `blend` only."""

    change_cost: float = 0.0
    """The cost of replacing one pair of the previous assignment."""
    late: bool = False
    """Change the previous assignment as little as possible, and release the reserve."""

    senior_reviews: int | None = None
    """Senior PC members for each paper. None: one, wherever one can be found."""
    senior_min_load: int | None = None
    senior_max_load: int | None = None
    within_tracks: bool = False
    reserve: int = 0
    """Places kept free under each reviewer's maximum."""
    reserve_tag: str = ""
    """Reviewers with this tag get no papers until there are late changes."""

    quotas: Mapping[str, int] = field(default_factory=dict, hash=False)
    """How many reviewers with each tag every paper needs."""
    one_per_institution: bool = False
    no_mutual_reviews: bool = False
    bid_for_everyone: bool = False

    fairness: float = 0.0
    """The share of the papers, the worst served, whose mean comes before the total."""
    max_probability: float = 1.0
    partial: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "objective", Objective(self.objective))
        object.__setattr__(self, "quotas", dict(self.quotas))
        for own in fields(self):
            if getattr(self, own.name) is None and own.default is not None:
                raise InputError(f"The option {own.name} needs a value.")
        loads = (self.min_load, self.max_load), (self.senior_min_load, self.senior_max_load)
        counts = self.reviews, self.senior_reviews, self.reserve, *loads[0], *loads[1], *self.quotas.values()
        if not all(n is None or (isinstance(n, Integral) and 0 <= int(n) <= _MOST_COUNTED) for n in counts):
            raise InputError(f"Reviews, loads and quotas must be whole numbers from 0 to {_MOST_COUNTED:,}.")
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise InputError("The seed must be a whole number, and not negative.")
        if not all(isinstance(tag, str) and "\0" not in tag for tag in (self.reserve_tag, *self.quotas)):
            raise InputError("Tags must be text.")
        for least, most in loads:
            if most is not None and (least or 0) > most:
                raise InputError(f"The minimum load {least} is above the maximum load {most}.")
        for name, (low, high) in _RANGES.items():
            if (value := getattr(self, name)) is not None and not low <= value <= high:
                raise InputError(f"The {name.replace('_', ' ')} must be from {low:,g} to {high:,.0f}.")
        if self.fairness and self.max_probability < 1:
            raise InputError(
                "A random draw cannot also raise the worst-served papers. Choose one of the two."
            )

    @property
    def load_penalty_in_force(self) -> float:
        if self.load_penalty is not None:
            return self.load_penalty
        return BLEND_LOAD_PENALTY if self.objective is Objective.BLEND else 0.0

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Options:
        return cls(**{**values, "weights": Weights(**values.get("weights", {}))})
