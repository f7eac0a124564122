import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from itertools import pairwise

import pytest

from chairside.sources import Blocked, Postponed, Service
from chairside.sources._dblp import Dblp
from chairside.sources._openalex import OpenAlex
from chairside.sources._pacing import MemoryLedger
from tests.service_server import CHALLENGE, Answer, dblp_hits

SEARCH = "/dblp/search/author/api"
NOON = 20_000 * 86_400 + 43_200


class Clock:
    now = NOON

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


def wait_asked_for(call, clock):
    with pytest.raises(Postponed) as postponed:
        call()
    return postponed.value.until - clock.now


@pytest.mark.parametrize("header", ["49210", formatdate(NOON + 49_210, usegmt=True)])
def test_retry_after_holds_every_worker_without_sleeping(server, clock, header):
    server.answers[SEARCH] = Answer(status=429, headers={"Retry-After": header})
    ledger = MemoryLedger()
    for gateway in (server.gateway(ledger=ledger, clock=clock) for _ in range(2)):
        gateway.lift_blocks()
        assert wait_asked_for(lambda g=gateway: Dblp(g).search("Ada"), clock) == 49_210
    assert len(server.requests) == 1
    clock.now += 49_210
    server.answers[SEARCH] = dblp_hits()
    assert Dblp(gateway).search("Ada") == []


@pytest.mark.parametrize(
    ("service", "answer", "waits"),
    [
        (Service.SEMANTIC_SCHOLAR, Answer({"message": "Too Many Requests"}, 429), [2, 4, 8, 16, 32, 64, 128]),
        (Service.ORCID, Answer(status=503), [2, 4, 8, 16, 32, 64, 128]),
        (Service.ARXIV, Answer(status=406), [2, 4, 8, 16, 32, 64, 128]),
        (Service.OPENALEX, Answer(status=500), [2, 4]),
        (Service.DBLP, lambda request: None, [2, 4]),
        (Service.DBLP, Answer('{"result": {"hi'), [2, 4]),
        (Service.DBLP, CHALLENGE, []),
        (Service.DBLP, Answer(CHALLENGE.body, 500), []),
        (Service.DBLP, Answer(CHALLENGE.body, 404), []),
    ],
)
def test_trouble_is_backed_off_from_and_then_reads_blocked(server, clock, service, answer, waits):
    server.answers[f"/{service}/x"] = answer
    gateway = server.gateway(clock=clock)

    def ask():
        return gateway.ask(service, "/x", int)

    for wait in waits:
        assert wait_asked_for(ask, clock) == wait
        clock.now += wait
    for _ in range(3):
        with pytest.raises(Blocked):
            ask()
    assert len(server.requests) == len(waits) + 1
    server.answers[f"/{service}/x"] = "7"
    gateway.lift_blocks()
    assert ask() == 7


def test_the_daily_budget_allows_a_hundred_searches_and_returns_at_midnight(server, clock):
    client = OpenAlex(server.gateway(clock=clock))
    for n in range(100):
        client.search(f"name{n}")
    assert wait_asked_for(lambda: client.search("one more"), clock) == 43_200
    assert client.search("name0") == []  # from the cache
    clock.now += 43_200
    client.search("one more")
    assert len(server.requests) == 101


def test_a_reply_that_spends_the_last_of_the_budget_is_used_and_then_heeded(server, clock):
    headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "500"}
    server.answers["/openalex/authors"] = Answer({"results": []}, headers=headers)
    client = OpenAlex(server.gateway(clock=clock))
    assert client.search("Ada") == []
    assert wait_asked_for(lambda: client.search("Bo"), clock) == 500


def test_workers_take_turns(server, clock, monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    ledger = MemoryLedger()

    def search(n):
        gateway = server.gateway(ledger=ledger, clock=clock, seconds_apart={})
        try:
            return Dblp(gateway).search(f"name{n}")
        except Postponed as postponed:
            return postponed.until - NOON

    with ThreadPoolExecutor(5) as pool:
        results = list(pool.map(search, range(5)))
    assert [later - earlier for earlier, later in pairwise(sorted(slept))] == [2, 2]
    assert results.count(6) == 2
