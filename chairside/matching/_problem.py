from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from chairside._arrays import Floats, Ints
from chairside._pairs import Pairs


class Costs(Protocol):
    """A papers × reviewers matrix of finite costs that need never exist as a whole."""

    @property
    def bounds(self) -> tuple[float, float]:
        """No cost lies outside these."""

    def block(self, papers: slice) -> Floats: ...

    def at(self, papers: Ints, reviewers: Ints) -> Floats: ...


@dataclass(frozen=True)
class MatrixCosts:
    matrix: Floats

    @property
    def bounds(self) -> tuple[float, float]:
        return (float(self.matrix.min()), float(self.matrix.max())) if self.matrix.size else (0.0, 0.0)

    def block(self, papers: slice) -> Floats:
        return self.matrix[papers]

    def at(self, papers: Ints, reviewers: Ints) -> Floats:
        return self.matrix[papers, reviewers].astype(np.float64)


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    """Give each paper exactly its demand, and each reviewer a load within bounds, at the least cost.

    `costs` is papers × reviewers. Ties go to fewer `unwilling` pairs, then to even loads, then to `seed`.
    """

    costs: Floats | Costs
    demands: Ints
    min_loads: Ints
    max_loads: Ints
    forbidden: Pairs = field(default_factory=Pairs)
    pinned: Pairs = field(default_factory=Pairs)
    unwilling: Pairs = field(default_factory=Pairs)
    seed: int = 0

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.demands), len(self.max_loads)


@dataclass(frozen=True, kw_only=True)
class Solution:
    """`optimal` says that no assignment is cheaper once costs are rounded to multiples of `resolution`."""

    pairs: Pairs
    cost: float
    optimal: bool
    resolution: float
