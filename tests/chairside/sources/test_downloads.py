"""The guard is tested with a fake resolver and a transport in memory, so nothing is looked up or sent."""

import gzip
import time

import httpx2
import pytest

from chairside.sources import Access, DownloadError, Service
from chairside.sources._downloads import Downloader
from tests.service_server import Answer

PUBLIC = "93.184.216.34"


def guarded(hosts, redirects=None, **access):
    sent = []

    def answer(request):
        sent.append(request)
        target = (redirects or {}).get(request.headers["host"])
        return (
            httpx2.Response(302, headers={"Location": target}) if target else httpx2.Response(200, text="ok")
        )

    access = Access(**{"addresses": {}} | access)
    return Downloader(access, lambda host: hosts.get(host, []), httpx2.MockTransport(answer)), sent


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.9", "192.168.1.9", "169.254.0.9", "100.64.0.9", "0.0.0.0"),
        *("224.0.0.9", "::1", "fe80::9", "fd00::9", "fec0::9", "ff02::9", "::ffff:10.0.0.9", "::10.0.0.9"),
        *("64:ff9b::10.0.0.9", "2002:0a00:0009::"),
    ],
)
def test_a_host_with_any_private_address_is_refused(address):
    downloader, sent = guarded({"pages.example": [PUBLIC, address]})
    with pytest.raises(DownloadError, match="not a public address"):
        downloader.download("https://pages.example/ada")
    assert not sent


def test_the_connection_goes_to_the_address_that_was_checked():
    downloader, sent = guarded({"pages.example": [PUBLIC]})
    assert downloader.download("pages.example/ada").body == b"ok"
    assert str(sent[0].url) == f"https://{PUBLIC}/ada"
    assert sent[0].headers["host"] == sent[0].extensions["sni_hostname"] == "pages.example"


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("http://inner.example/", "not a public address"),
        ("ftp://pages.example/", "begins with http"),
        ("https://ada:secret@pages.example/", "password"),
        ("https://scholar.google.com/citations?user=x", "BibTeX"),
        ("https://nowhere.example/", "No host called"),
    ],
)
def test_an_address_is_refused_whether_given_or_redirected_to(target, cause):
    hosts = {"pages.example": [PUBLIC], "inner.example": ["10.0.0.9"]}
    downloader, sent = guarded(hosts, {"pages.example": target})
    for address in (target, "https://pages.example/"):
        with pytest.raises(DownloadError, match=cause):
            downloader.download(address)
    assert len(sent) == 1


def test_only_what_lies_below_a_service_address_is_exempt():
    addresses = {Service.DBLP: "http://mirror.example/dblp"}
    downloader, sent = guarded({"mirror.example": ["10.0.0.9"]}, addresses=addresses)
    downloader.download("http://mirror.example/dblp/pid/1.xml")
    for other in ("/admin", "/dblp-admin", "/dblp/../admin", "/dblp/%2e%2e/admin", ":81/dblp/"):
        with pytest.raises(DownloadError, match="not a public address"):
            downloader.download(f"http://mirror.example{other}")
    assert len(sent) == 1


def test_a_key_does_not_follow_a_redirect_elsewhere_and_loops_end():
    hosts = dict.fromkeys(["a.example", "b.example"], (PUBLIC,))
    downloader, sent = guarded(hosts, dict.fromkeys(hosts, "https://b.example/"))
    with pytest.raises(DownloadError, match="redirects more than 5"):
        downloader.request("https://a.example/", headers={"x-api-key": "secret"})
    assert ["x-api-key" in request.headers for request in sent] == [True] + [False] * 5


def test_downloads_can_be_switched_off():
    downloader, sent = guarded({"pages.example": [PUBLIC]}, public_downloads=False)
    with pytest.raises(DownloadError, match="switched off"):
        downloader.download("https://pages.example/")
    assert not sent


@pytest.mark.parametrize(
    "answer",
    [
        Answer(b"x" * 2000),
        Answer(headers={"Content-Length": "99999999"}),
        Answer(gzip.compress(b"x" * 100_000), headers={"Content-Encoding": "gzip"}),
    ],
)
def test_the_size_limit(server, answer):
    server.answers["/dblp/big"] = answer
    with pytest.raises(DownloadError, match="larger than"):
        server.gateway(max_bytes=1000).download(f"{server.address}/dblp/big")


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nSlow-Header: "])
def test_the_time_limit_holds_against_a_trickle(server, start):
    finished = []

    def trickle(request):
        request.stream.write(start)
        for _ in range(1000):
            request.stream.write(b"x")
            time.sleep(0.02)
        finished.append(True)

    server.answers["/dblp/slow"] = trickle
    with pytest.raises(DownloadError, match="longer than"):
        server.gateway(max_seconds=0.3).download(f"{server.address}/dblp/slow")
    assert not finished
