"""Initial bids, how well they foretold the final ones, and bidding that deserves a second look."""

from chairside.bidding._accuracy import Accuracy, accuracy
from chairside.bidding._fitting import FittedFormula, fit_formula
from chairside.bidding._formula import SIGKDD, Formula
from chairside.bidding._initial import formula_from_data, initial_bids
from chairside.bidding._suspicion import Suspicion, SuspicionKind, SuspiciousBid, suspicious_bids

__all__ = [
    "SIGKDD",
    "Accuracy",
    "FittedFormula",
    "Formula",
    "Suspicion",
    "SuspicionKind",
    "SuspiciousBid",
    "accuracy",
    "fit_formula",
    "formula_from_data",
    "initial_bids",
    "suspicious_bids",
]
