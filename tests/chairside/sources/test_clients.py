"""The real clients over HTTP, against the services' recorded replies."""

import json
import re

import pytest

from chairside import Reviewer
from chairside.sources import Blocked, Postponed, Service, Work, collect
from chairside.sources._arxiv import Arxiv
from chairside.sources._dblp import Dblp
from chairside.sources._ids import person_id
from chairside.sources._openalex import OpenAlex
from chairside.sources._orcid import Orcid
from chairside.sources._semantic_scholar import SemanticScholar
from chairside.sources._services import NotFound
from tests.service_server import Answer, dblp_hits, openalex_works


def test_dblp_reads_the_person_and_not_the_196_namesakes(server, recorded):
    server.answers["/dblp/pid/51/3710-3.xml"] = recorded / "dblp/person/51_3710-3.xml"
    person = Dblp(server.gateway()).person("51/3710-3")
    assert (person.name, person.orcid, person.mixed) == ("Yang Liu 0003", "0000-0001-7300-9215", False)
    assert [where.split(",")[0] for where in person.affiliations] == [
        "Nanyang Technological University",
        "National University of Singapore",
    ]


def test_dblp_gives_every_authored_record(server, recorded):
    dblp = Dblp(server.gateway())
    for file in sorted((recorded / "dblp/person").iterdir())[::7]:
        server.answers[f"/dblp/pid/{file.stem}.xml"] = file
        authored = re.findall(
            r'<r><(?!proceedings|article publtype="data")[^>]*>\s*<author', file.read_text()
        )
        works = dblp.works(file.stem, 10)
        assert len(works) == len(authored)
        assert all(work.title and work.year and work.authors for work in works)


def test_dblp_search_pages_and_takes_one_item_for_a_list(server):
    def page(request):
        reply = dblp_hits((f"11/{request.query['f']}", "Ada Okafor", "Elm University"))
        hits = reply["result"]["hits"]
        hits |= {"@total": "3", "hit": hits["hit"][0]}
        return reply

    server.answers["/dblp/search/author/api"] = page
    found = Dblp(server.gateway()).search("Ada N. Okafor")
    assert [(person.id, person.affiliations) for person in found] == [
        (f"11/{n}", ("Elm University",)) for n in range(3)
    ]
    assert server.requests[0].query["q"] == "ada okafor"


def test_a_saved_html_page_from_dblp_is_a_block(server, recorded):
    server.answers["/dblp/pid/77/7902.xml"] = recorded / "dblp/disambiguation_page.html"
    with pytest.raises(Blocked, match="web page instead of data"):
        Dblp(server.gateway()).person("77/7902")


def test_openalex_follows_the_cursor_and_rebuilds_abstracts(server, recorded):
    server.answers["/openalex/authors/A5023888391"] = recorded / "openalex/author.json"
    pages = {
        "*": openalex_works(("First", "10.1000/1", "one two"), cursor="next"),
        "next": recorded / "openalex/works_list.json",
    }
    server.answers["/openalex/works"] = lambda request: pages[request.query["cursor"]]
    client = OpenAlex(server.gateway(keys={Service.OPENALEX: "secret"}))
    works = client.works("A5023888391", 100)
    assert len(works) == 1 + 24  # one of the 25 is a journal's front matter
    raw = json.loads(pages["next"].read_text())["results"]
    index, work = next((r["abstract_inverted_index"], w) for r, w in zip(raw, works[1:]) if w.abstract)  # noqa: B905
    assert work.abstract.startswith("The western states are experiencing increasing water supply challenges,")
    assert all(work.abstract.split()[at] == word for word, ats in index.items() for at in ats if at < 100)
    assert "Florida State University" in client.person("A5023888391").affiliations
    assert all(r.headers["Authorization"] == "Bearer secret" for r in server.requests)
    assert "secret" not in str([request.query for request in server.requests])


def test_openalex_follows_a_merged_author(server, recorded):
    server.answers["/openalex/authors/A1234"] = Answer(status=301, headers={"Location": "A5023888391"})
    server.answers["/openalex/authors/A5023888391"] = recorded / "openalex/author.json"
    OpenAlex(server.gateway()).works("A1234", 10)
    assert server.requests[-1].query["filter"] == "authorships.author.id:A5023888391"


def test_a_refused_key_is_named(server, recorded):
    server.answers["/openalex/authors"] = Answer(recorded / "openalex/error_401_bad_key.json", 401)
    with pytest.raises(Blocked, match="OpenAlex refuses the key"):
        OpenAlex(server.gateway(keys={Service.OPENALEX: "bad"})).search("Ada Okafor")


def test_semantic_scholar_reads_all_nine_pages(server, recorded):
    pages = sorted((recorded / "semantic-scholar").glob("get_author_papers_*"))
    server.answers["/semantic_scholar/author/1/papers"] = lambda r: pages[int(r.query["offset"]) // 100]
    works = SemanticScholar(server.gateway(keys={Service.SEMANTIC_SCHOLAR: "secret"})).works("1", 20)
    assert len(works) == sum(len(json.loads(page.read_text())["data"]) for page in pages) > 800
    assert [request.headers["x-api-key"] for request in server.requests] == ["secret"] * 9


def test_semantic_scholar_papers_batches_and_errors(server, recorded):
    folder = recorded / "semantic-scholar"
    author = json.loads((folder / "author_object_full.json").read_text())
    server.answers |= {
        "/semantic_scholar/author/2262347": author,
        "/semantic_scholar/author/0": Answer(folder / "not_found_1.json", 404),
        "/semantic_scholar/author/1": Answer(folder / "bad_query_parameters.json", 400),
        "/semantic_scholar/author/1/papers": folder / "empty_paginated_results.json",
        "/semantic_scholar/author/search": folder / "search_author.json",
        "/semantic_scholar/paper/batch": [None, *author["papers"]],
        "/semantic_scholar/paper/search/match": folder / "search_paper_match_title.json",
    }
    client = SemanticScholar(server.gateway())
    assert client.person("2262347").other_names == ("Alan M. Turing",)
    assert len(client.search("Alan Turing")) == 59
    with pytest.raises(NotFound):
        client.person("0")
    with pytest.raises(Blocked, match="status 400"):
        client.person("1")
    assert client.works("1", 10) == []
    batch, match = client.details([Work(title="A", doi="10.1000/1"), Work(title="Mining association rules")])
    assert (len(batch), sum(bool(work.abstract) for work in batch)) == (60, 34)
    assert match[0].title.startswith("Mining association rules between sets")


def test_orcid(server, recorded):
    full, empty = "0000-0003-1444-9135", "0000-0003-1620-1408"
    for at, path in enumerate([f"{empty}/person", f"{empty}/works", f"{full}/person", f"{full}/works"]):
        server.answers[f"/orcid/{path}"] = recorded / f"orcid/works_{at}.json"
    orcid = Orcid(server.gateway())
    assert (orcid.person(empty).name, orcid.works(empty, 10)) == ("Thomas Johnson", [])
    works = orcid.works(full, 10)
    assert len(works) == 111 - 15  # data sets are left out
    assert (works[0].doi, works[0].year) == ("10.3897/biss.2.25589", 2018)
    assert server.requests[0].headers["Accept"] == "application/json"
    found = collect(Reviewer(id="r", name="Scott Chamberlain", orcid=full), server.gateway(), most=5)
    assert [work.year for work in found.works] == [2018, 2018, 2018, 2017, 2017]


def test_arxiv_entries_and_pages(server, recorded):
    folder = recorded / "arxiv"
    server.answers["/arxiv/api/query"] = folder / "id_1605.08386_s0_m100.xml"
    [[work]] = Arxiv(server.gateway()).details([Work(title="?", arxiv="1605.08386")])
    assert (work.arxiv, work.year, work.authors) == (
        "1605.08386",
        2016,
        ("Caprice Stanley", "Tobias Windisch"),
    )
    assert work.abstract.startswith("Graphs on lattice points")
    server.answers["/arxiv/api/query"] = folder / "id_astro-ph_0601001_s0_m100.xml"
    assert Arxiv(server.gateway()).query("id_list", "x")[0].arxiv == "astro-ph/0601001"
    server.answers["/arxiv/api/query"] = lambda request: re.sub(
        r"totalResults>\d+",
        "totalResults>20",
        (folder / f"q_testing_s{request.query['start']}_m10.xml").read_text(),
    )
    assert len({work.arxiv for work in Arxiv(server.gateway()).query("search_query", "testing")}) == 20


def test_arxiv_errors_are_not_publications(server, recorded):
    empty = (recorded / "arxiv/id_0000.0000_s0_m100.xml").read_text()
    server.answers["/arxiv/api/query"] = empty
    assert Arxiv(server.gateway()).query("id_list", "0000.0000") == []
    server.answers["/arxiv/api/query"] = Answer(recorded / "arxiv/id_abc_s0_m100.xml", 400)
    with pytest.raises(Blocked):
        Arxiv(server.gateway()).query("id_list", "abc")
    server.answers["/arxiv/api/query"] = empty.replace("totalResults>0", "totalResults>50")
    with pytest.raises(Postponed, match="incomplete"):
        Arxiv(server.gateway()).query("search_query", "testing")


@pytest.mark.parametrize(
    ("service", "typed", "bare"),
    [
        (Service.DBLP, "https://dblp.uni-trier.de/pid/51/3710-3.html?view=by-year", "51/3710-3"),
        (Service.DBLP, " h/YingHe1 ", "h/YingHe1"),
        (Service.DBLP, "../../search", ""),
        (Service.ORCID, "orcid.org/0000-0002-1825-009x/", "0000-0002-1825-009X"),
        (Service.ORCID, "0000000218250097", "0000-0002-1825-0097"),
        (Service.OPENALEX, "https://openalex.org/authors/a5023888391", "A5023888391"),
        (Service.SEMANTIC_SCHOLAR, "https://www.semanticscholar.org/author/A.-Turing/2262347", "2262347"),
        (Service.SEMANTIC_SCHOLAR, "n/a", ""),
    ],
)
def test_ids_as_people_type_them(service, typed, bare):
    assert person_id(service, typed) == bare
