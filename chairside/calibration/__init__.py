"""Papers' quality and reviewers' standards, estimated from review scores."""

from chairside.calibration._calibration import (
    Calibration,
    Expertise,
    PaperEstimates,
    ReviewerEstimates,
    calibrate,
)
from chairside.calibration._options import Model, Options
from chairside.calibration._ranking import Ranking, rank

__all__ = [
    "Calibration",
    "Expertise",
    "Model",
    "Options",
    "PaperEstimates",
    "Ranking",
    "ReviewerEstimates",
    "calibrate",
    "rank",
]
