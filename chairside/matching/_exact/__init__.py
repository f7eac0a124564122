"""Solving a `Problem`: a cost matrix with bounds and rules, which knows nothing of conferences."""
