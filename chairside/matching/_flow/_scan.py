"""Passes over the whole cost matrix that pick the pairs worth putting into the flow.

A pass keeps only minima: of each paper over every n-th reviewer, and of each reviewer over every n-th paper.
The best pairs are then looked up in the best of those bins, so that no row is ever sorted.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from chairside._arrays import Floats, Ints
from chairside._pairs import Pairs
from chairside.matching._flow._network import Groups, Matrix, Prices

_THREADS = 2
_BLOCK_CELLS = 1 << 18
# A prime, so that no pattern in the order of the file fills one bin with all the good pairs.
_BINS = 251
_EXACT_IN_FLOAT32 = 1 << 24

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


def in_threads(work: Callable[[_Task], _Result], tasks: Iterable[_Task]) -> list[_Result]:
    tasks = list(tasks)
    if len(tasks) < 2:
        return [work(task) for task in tasks]
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(work, tasks))


class Scan:
    """The reduced costs of all pairs but `skipped`. Their signs are exact."""

    def __init__(
        self,
        costs: Matrix,
        prices: Prices,
        *,
        groups: Groups | None = None,
        skipped: Pairs | None = None,
        paper_bins: int = 0,
        reviewer_bins: int = 0,
    ) -> None:
        paper_count, reviewer_count = costs.shape
        self._costs, self._skipped = costs, skipped or Pairs()
        self._bonuses = prices.bonuses(groups)
        lowest = prices.reviewers.min()
        papers = np.maximum(prices.papers - lowest, -_EXACT_IN_FLOAT32)
        # A sum that float32 has to round is then above every paper's price, rounded or not.
        narrow = costs.dtype == np.float32 and papers.max() < _EXACT_IN_FLOAT32 and not self._bonuses
        self._type = np.float32 if narrow else np.float64
        self._reviewer_prices = (prices.reviewers - lowest).astype(self._type)
        self._paper_prices = (papers if narrow else prices.papers - lowest).astype(self._type)
        width = min(reviewer_count, max(_BINS, paper_bins | 1))
        depth = min(paper_count, max(_BINS, reviewer_bins | 1))
        self.by_paper = np.empty((paper_count, width), dtype=self._type)
        self.by_reviewer = np.full((depth, reviewer_count), np.inf, dtype=self._type)
        height = max(1, _BLOCK_CELLS // reviewer_count)
        in_threads(self._visit, [slice(at, min(at + height, depth)) for at in range(0, depth, height)])

    def _visit(self, bins: slice) -> None:
        paper_count, reviewer_count = self._costs.shape
        width = self.by_paper.shape[1]
        padded = np.full((bins.stop - bins.start, -(-reviewer_count // width) * width), np.inf, self._type)
        for first in range(bins.start, paper_count, len(self.by_reviewer)):
            rows = slice(first, min(first + len(padded), paper_count))
            height = rows.stop - first
            block = np.add(self._costs[rows], self._reviewer_prices, out=padded[:height, :reviewer_count])
            block -= self._paper_prices[rows, None]
            if self._bonuses:
                block -= self._bonuses[0][rows].take(self._bonuses[1], axis=1)
            if len(self._skipped):
                skipped = self._skipped.of_papers(rows)
                block[skipped.papers - first, skipped.reviewers] = np.inf
            padded[:height].reshape(height, -1, width).min(axis=1, out=self.by_paper[rows])
            minima = self.by_reviewer[bins.start : bins.start + height]
            np.minimum(minima, block, out=minima)

    def best_for_papers(self, papers: Ints, count: int, rng: np.random.Generator) -> Pairs:
        """About the `count` cheapest pairs of each paper, the very cheapest among them."""
        return Pairs(*self._best(self.by_paper[papers], papers, count, rng, side=1))

    def best_for_reviewers(self, reviewers: Ints, count: int, rng: np.random.Generator) -> Pairs:
        return Pairs(*self._best(self.by_reviewer.T[reviewers], reviewers, count, rng, side=-1))

    def _best(
        self, minima: Floats, owners: Ints, count: int, rng: np.random.Generator, side: int
    ) -> tuple[Ints, Ints]:
        if not len(owners):
            return owners, owners
        width, others = minima.shape[1], self._costs.shape[::side][1]
        count = min(count, width)
        step = max(1, _BLOCK_CELLS // width)
        parts = [slice(at, at + step) for at in range(0, len(owners), step)]

        def pick(task: tuple[slice, np.random.Generator]) -> tuple[Ints, Ints]:
            part, chance = task
            bins = np.argpartition(_with_ties_shuffled(minima[part], chance), count - 1)[:, :count]
            rows, places = np.nonzero(np.isfinite(np.take_along_axis(minima[part], bins, axis=1)))
            own, bins = owners[part][rows], bins[rows, places]
            members = bins[:, None] + np.arange(0, others, width)
            members = np.where(members < others, members, bins[:, None])
            values = self._values(*(own[:, None], members)[::side])
            # The skipped pairs are among the few that beat their bin's minimum.
            values[values < minima[part][rows, bins][:, None]] = np.inf
            if len(self._skipped):
                at, member = np.nonzero(values == minima[part][rows, bins][:, None])
                skip = self._skipped.contains(*(own[at], members[at, member])[::side])
                values[at[skip], member[skip]] = np.inf
            return own, members[np.arange(len(own)), _with_ties_shuffled(values, chance).argmin(axis=1)]

        found = in_threads(pick, zip(parts, rng.spawn(len(parts)), strict=True))
        own, other = (np.concatenate(column) for column in zip(*found, strict=True))
        return (own, other) if side == 1 else (other, own)

    def _values(self, papers: Ints, reviewers: Ints) -> Floats:
        values = self._costs[papers, reviewers] + self._reviewer_prices[reviewers]
        values -= self._paper_prices[papers]
        if self._bonuses:
            values -= self._bonuses[0][papers, self._bonuses[1][reviewers]]
        return values


def _with_ties_shuffled(values: Floats, rng: np.random.Generator) -> Floats:
    """Noise below 1 decides only ties. Without it every paper would pick the same few among equals."""
    least = values.min(axis=1, keepdims=True, initial=np.inf)
    noisy = values - np.where(np.isfinite(least), least, 0)
    noisy += rng.random(values.shape, dtype=np.float32) / 2
    return noisy
