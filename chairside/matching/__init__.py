"""Optimal reviewer assignment: `assign` for a conference, `solve` for a bare cost matrix."""

from chairside.matching._assign import Assignment, assign
from chairside.matching._metrics import Metrics, Share, measure
from chairside.matching._options import Objective, Options, Weights
from chairside.matching._problem import Problem, Solution
from chairside.matching._solver import solve

__all__ = [
    "Assignment",
    "Metrics",
    "Objective",
    "Options",
    "Problem",
    "Share",
    "Solution",
    "Weights",
    "assign",
    "measure",
    "solve",
]
