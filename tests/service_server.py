"""A loopback server that plays the bibliographic services.

Tests give it recorded replies where there are any. What the functions below build is invented, after the
services' documentation: no recording exists of DBLP's author search or bot challenge, of an OpenAlex or
ORCID search by name, or of a 429.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

from chairside.sources import Access, Gateway, Service


@dataclass
class Answer:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    query: dict
    headers: object
    json: object
    stream: object


CHALLENGE = Answer(
    "<!doctype html><html><head><title>Making sure you&#39;re not a bot!</title>"
    '<link href="/.within.website/x/xess.css"></head></html>',
    headers={"Content-Type": "text/html"},
)


def feed(*entries):
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/">'
        f"<o:totalResults>{len(entries)}</o:totalResults><o:startIndex>0</o:startIndex>"
        f"{''.join(entries)}</feed>"
    )


def dblp_hits(*people):
    """Each person is (pid, name) or (pid, name, affiliation)."""
    hits = [
        {
            "info": {"author": name, "url": f"https://dblp.org/pid/{pid}"}
            | ({"notes": {"note": {"@type": "affiliation", "text": where[0]}}} if where else {})
        }
        for pid, name, *where in people
    ]
    return {"result": {"hits": {"@total": str(len(hits))} | ({"hit": hits} if hits else {})}}


def dblp_file(pid, name, *titles, affiliation="", mixed=False, orcid="", link=""):
    """The works are dated from 2025 backwards, and the nth has the DOI 10.1000/n unless `link` is given."""
    records = "".join(
        f"<r><article><author>{name}</author><author>Bo Lund</author><title>{escape(title)}.</title>"
        f"<year>{2025 - at}</year><ee>{link or f'https://doi.org/10.1000/{at}'}</ee></article></r>"
        for at, title in enumerate(titles)
    )
    kind = ' publtype="disambiguation"' if mixed else ""
    note = f'<note type="affiliation">{affiliation}</note>' if affiliation else ""
    return (
        f'<dblpperson name="{name}" pid="{pid}"><person{kind}><author>{name}</author>{note}'
        f"<url>https://orcid.org/{orcid}</url></person>{records}</dblpperson>"
    )


def openalex_works(*works, cursor=None):
    """Each work is (title, doi, abstract)."""
    results = [
        {
            "title": title,
            "doi": f"https://doi.org/{doi}",
            "abstract_inverted_index": {word: [at] for at, word in enumerate(abstract.split())},
        }
        for title, doi, abstract in works
    ]
    return {"meta": {"next_cursor": cursor}, "results": results}


def no_hosts(host):
    raise OSError("tests look up no host")


class ServiceServer(ThreadingHTTPServer):
    """`answers` maps a path to a body, an `Answer`, or a function of the request that returns either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.addresses = {service: f"{self.address}/{service}" for service in Service}
        self.requests = []
        self.answers = {
            "/dblp/search/author/api": dblp_hits(),
            "/openalex/authors": {"results": []},
            "/openalex/works": openalex_works(),
            "/semantic_scholar/author/search": {"total": 0, "offset": 0},
            "/semantic_scholar/paper/batch": lambda request: [None] * len(request.json["ids"]),
            "/orcid/expanded-search": {"expanded-result": None, "num-found": 0},
            "/arxiv/api/query": feed(),
        }
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def gateway(self, *, ledger=None, cache=None, clock=None, **access):
        access = {"addresses": self.addresses, "seconds_apart": dict.fromkeys(Service, 0)} | access
        timing = {"clock": clock} if clock else {}
        return Gateway(Access(**access), ledger=ledger, cache=cache, resolver=no_hosts, **timing)

    def asked(self, prefix):
        return [request for request in self.requests if request.path.startswith(prefix)]

    def handle_error(self, request, client_address):
        """Clients hang up on replies that are too long or too slow."""

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(
            url.path, dict(parse_qsl(url.query)), self.headers, json.loads(sent or "0"), self.wfile
        )
        self.server.requests.append(request)
        answer = self.server.answers.get(url.path, Answer({"error": "not found"}, 404))
        answer = answer(request) if callable(answer) else answer
        if answer is None:
            return
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        body = answer.body
        body = body.read_bytes() if hasattr(body, "read_bytes") else body
        body = json.dumps(body) if isinstance(body, dict | list) else body
        self.send_response(answer.status)
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    do_POST = do_GET

    def log_message(self, *args):
        pass
