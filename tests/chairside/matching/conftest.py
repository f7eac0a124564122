import pytest

from chairside.matching._flow import _scan, _start


@pytest.fixture
def starved(monkeypatch):
    """With one candidate at a time, even a tiny problem reaches its optimum only through pricing."""
    for name in "_PICKS_PER_REVIEW", "_RANDOM_PER_PAPER":
        monkeypatch.setattr(_start, name, 0)
    monkeypatch.setattr(_start, "_SPARE_PICKS", 1)
    monkeypatch.setattr(_scan, "_BINS", 2)
