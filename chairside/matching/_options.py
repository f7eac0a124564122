from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from chairside._errors import InputError


class Objective(StrEnum):
    BLEND = "blend"
    BIDS = "bids"
    SCORE = "score"


@dataclass(frozen=True, kw_only=True)
class Weights:
    """How much each signal counts in `blend`. Only their ratios matter."""

    affinity: float = 0.25
    topic: float = 0.25
    bid: float = 0.25
    citation: float = 0.25

    def __post_init__(self) -> None:
        values = asdict(self).values()
        if not all(math.isfinite(value) and value >= 0 for value in values) or not any(values):
            raise InputError("Weights cannot be negative, and at least one must be above zero.")

    def shares(self) -> dict[str, float]:
        """The weights by signal, scaled to sum to 1."""
        values = asdict(self)
        return {signal: value / sum(values.values()) for signal, value in values.items()}


@dataclass(frozen=True, kw_only=True)
class Options:
    """`reviews`, `min_load` and `max_load` apply to papers and reviewers with no number of their own."""

    objective: Objective = Objective.BLEND
    reviews: int = 3
    min_load: int | None = None
    max_load: int | None = None
    weights: Weights = field(default_factory=Weights)
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "objective", Objective(self.objective))
        if min(self.reviews, self.min_load or 0, self.max_load or 0, self.seed) < 0:
            raise InputError("Reviews, loads and the seed cannot be negative.")
        if self.max_load is not None and (self.min_load or 0) > self.max_load:
            raise InputError(f"The minimum load {self.min_load} is above the maximum load {self.max_load}.")

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Options:
        return cls(**{**values, "weights": Weights(**values.get("weights", {}))})
