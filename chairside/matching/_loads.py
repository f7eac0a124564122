"""How many papers each reviewer may get."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from chairside._arrays import Bools, Ints
from chairside._conference import Paper, Reviewer, Role
from chairside.matching._options import Options

UNLIMITED = 1 << 30


@dataclass(frozen=True)
class LoadBounds:
    """`low` to `high` is aimed for. `floor` to `ceiling` is what someone asked for, and is never crossed."""

    low: Ints
    high: Ints
    floor: Ints
    ceiling: Ints


def demands_of(papers: Sequence[Paper], options: Options, role: Role = Role.REVIEWER) -> Ints:
    if role is Role.SENIOR:
        each = 1 if options.senior_reviews is None else options.senior_reviews
        demands = [0 if is_withdrawn(paper) else each for paper in papers]
    else:
        demands = [0 if p.withdrawn else options.reviews if p.reviews is None else p.reviews for p in papers]
    return np.array(demands, dtype=np.int64)


def is_withdrawn(paper: Paper) -> bool:
    return paper.withdrawn or paper.reviews == 0


def load_bounds(
    reviewers: Sequence[Reviewer], demand: int, options: Options, senior_demand: int = 0
) -> LoadBounds:
    """A reviewer's own bounds win over the options; where neither says anything, the even band applies.

    Reviewers share `demand` among them, and senior PC members `senior_demand`.
    """
    for_seniors = Options(min_load=options.senior_min_load, max_load=options.senior_max_load)
    ends = np.zeros((4, len(reviewers)), dtype=np.int64)
    for role, shared, own in (Role.REVIEWER, demand, options), (Role.SENIOR, senior_demand, for_seniors):
        if members := [at for at, reviewer in enumerate(reviewers) if reviewer.role == role]:
            ends[:, members] = astuple(_bounds_in_role([reviewers[at] for at in members], shared, own))
    return LoadBounds(*ends)


def has_tag(reviewers: Sequence[Reviewer], tag: str) -> Bools:
    wanted = tag.strip().casefold()
    return np.array([wanted in map(str.casefold, reviewer.tags) for reviewer in reviewers], dtype=bool)


def _bounds_in_role(reviewers: Sequence[Reviewer], demand: int, options: Options) -> LoadBounds:
    own_floor = np.array([-1 if r.min_load is None else r.min_load for r in reviewers], dtype=np.int64)
    own_ceiling = np.array([-1 if r.max_load is None else r.max_load for r in reviewers], dtype=np.int64)
    default_ceiling = UNLIMITED if options.max_load is None else options.max_load
    ceiling = np.where(own_ceiling >= 0, own_ceiling, np.maximum(own_floor, default_ceiling))
    if not options.late:
        ceiling = np.where(ceiling < UNLIMITED, np.maximum(ceiling - options.reserve, 0), ceiling)
        ceiling[has_tag(reviewers, options.reserve_tag)] = 0
    floor = np.minimum(np.where(own_floor >= 0, own_floor, options.min_load or 0), ceiling)
    if options.max_load is not None:
        return LoadBounds(floor, ceiling, floor, ceiling)

    levels = range(demand + 1)
    level = bisect_right(levels, demand, key=lambda r: int(np.clip(r, floor, ceiling).sum())) - 1
    high = np.clip(level + 1, floor, ceiling)
    if options.min_load is not None:
        return LoadBounds(floor, np.where(own_ceiling >= 0, ceiling, high), floor, ceiling)
    return LoadBounds(np.clip(level, floor, ceiling), high, floor, ceiling)
