import pytest

from chairside.matching._flow import _graph, _scan, _start


@pytest.fixture(params=["mending", "afresh"])
def starved(monkeypatch, request):
    """With one candidate at a time, even a tiny problem reaches its optimum only through pricing."""
    for name in "_PICKS_PER_REVIEW", "_RANDOM_PER_PAPER":
        monkeypatch.setattr(_start, name, 0)
    monkeypatch.setattr(_start, "_SPARE_PICKS", 1)
    monkeypatch.setattr(_scan, "_BINS", 2)
    if request.param == "afresh":
        monkeypatch.setattr(_graph, "_is_hopeless", lambda unplaced: True)
