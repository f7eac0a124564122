"""A calibration as rows, which the command line, the pages, their exports and the API all show."""

from dataclasses import asdict
from math import isnan
from typing import Any

from chairside.calibration._calibration import Z_90, Calibration
from chairside.calibration._ranking import Ranking

Row = dict[str, Any]


def _rounded(value: float) -> float | None:
    return None if isnan(value) else float(f"{value:.6g}")


def paper_rows(calibration: Calibration, ranking: Ranking) -> list[Row]:
    """By position. What a paper with no score lacks is None."""
    papers = calibration.papers
    columns: dict[str, Any] = {
        **{
            name: map(_rounded, getattr(papers, name).tolist())
            for name in ["mean", "quality", "sd", "low", "high"]
        },
        "reviews": papers.reviews.tolist(),
        "raw_rank": [place or None for place in ranking.raw_rank.tolist()],
        "rank": [place or None for place in ranking.rank.tolist()],
        "chance": map(_rounded, ranking.chance.round(4).tolist()),
        "crosses": [
            "up" if up else "down" if down else ""
            for up, down in zip(ranking.rises, ranking.falls, strict=True)
        ],
        "uncertain": ranking.uncertain.tolist(),
        "group": [group + 1 or None for group in papers.group.tolist()],
    }
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def reviewer_rows(calibration: Calibration) -> list[Row]:
    """By position. Someone leans one way only if their 90% interval leaves out 0."""
    reviewers, rows = calibration.reviewers, []
    for at, (harshness, sd) in enumerate(zip(reviewers.harshness, reviewers.harshness_sd, strict=True)):
        rows.append(
            {
                "reviews": int(reviewers.reviews[at]),
                "mean": _rounded(reviewers.mean[at]),
                "harshness": _rounded(harshness),
                "harshness_low": _rounded(harshness - Z_90 * sd),
                "harshness_high": _rounded(harshness + Z_90 * sd),
                "leaning": "" if abs(harshness) < Z_90 * sd else "harsh" if harshness > 0 else "lenient",
                "accuracy": _rounded(reviewers.accuracy[at]),
                "constant": bool(reviewers.constant[at]),
                "thresholds": [_rounded(threshold) for threshold in reviewers.thresholds[at].tolist()],
            }
        )
    return rows


def summary_of(calibration: Calibration) -> Row:
    return {
        **{
            name: getattr(calibration, name)
            for name in ["model", "scale", "lower_is_better", "converged", "rounds"]
        },
        "cuts": [_rounded(cut) for cut in calibration.cuts.tolist()],
        "expertise": [asdict(level) for level in calibration.expertise],
        "held_out": calibration.held_out,
        "notes": calibration.notes,
    }
