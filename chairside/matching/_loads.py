"""How many papers each reviewer may get."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chairside._arrays import Ints
from chairside._conference import Paper, Reviewer
from chairside.matching._options import Options

_UNLIMITED = 1 << 30


@dataclass(frozen=True)
class LoadBounds:
    """`low` to `high` is aimed for. `floor` to `ceiling` is what someone asked for, and is never crossed."""

    low: Ints
    high: Ints
    floor: Ints
    ceiling: Ints


def demands_of(papers: Sequence[Paper], options: Options) -> Ints:
    return np.array([options.reviews if p.reviews is None else p.reviews for p in papers], dtype=np.int64)


def load_bounds(reviewers: Sequence[Reviewer], demand: int, options: Options) -> LoadBounds:
    """A reviewer's own bounds win over the options; where neither says anything, the even band applies."""
    own_floor = np.array([-1 if r.min_load is None else r.min_load for r in reviewers], dtype=np.int64)
    own_ceiling = np.array([-1 if r.max_load is None else r.max_load for r in reviewers], dtype=np.int64)
    default_ceiling = _UNLIMITED if options.max_load is None else options.max_load
    ceiling = np.where(own_ceiling >= 0, own_ceiling, np.maximum(own_floor, default_ceiling))
    floor = np.minimum(np.where(own_floor >= 0, own_floor, options.min_load or 0), ceiling)
    if options.max_load is not None:
        return LoadBounds(floor, ceiling, floor, ceiling)

    levels = range(demand + 1)
    level = bisect_right(levels, demand, key=lambda r: int(np.clip(r, floor, ceiling).sum())) - 1
    high = np.clip(level + 1, floor, ceiling)
    if options.min_load is not None:
        return LoadBounds(floor, np.where(own_ceiling >= 0, ceiling, high), floor, ceiling)
    return LoadBounds(np.clip(level, floor, ceiling), high, floor, ceiling)
