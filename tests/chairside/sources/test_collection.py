from dataclasses import replace

import pytest

from chairside import Reviewer
from chairside.sources import DownloadError, Service, Work, collect, fetch_full_text
from chairside.sources._gateway import MemoryCache
from chairside.sources._verification import is_placeholder
from tests.pdfs import make_pdf
from tests.service_server import CHALLENGE, Answer, dblp_file, dblp_hits, feed, openalex_works

ADA = Reviewer(id="ada", name="Ada Okafor", affiliation="Univ. of Elm")
SEARCH = "/dblp/search/author/api"
FLOWS, BIDS, KERNELS = "Sparse flows for large matchings", "Bids as noisy labels", "Kernels on review graphs"
ORCID = "0000-0002-1825-0097"


def list_people(server, *people):
    server.answers[SEARCH] = dblp_hits(
        *((pid, name, facts.get("affiliation", "")) for pid, name, facts in people)
    )
    for pid, name, facts in people:
        server.answers[f"/dblp/pid/{pid}.xml"] = dblp_file(pid, name, f"The work of {pid}", **facts)


def arxiv_entry(title, author, summary):
    return (
        f"<entry><id>http://arxiv.org/abs/2401.00001v2</id><title>{title}</title>"
        f"<summary>{summary}</summary><author><name>{author}</name></author></entry>"
    )


def test_dblp_gives_the_titles_and_the_others_only_add_abstracts(server):
    server.answers |= {
        "/dblp/pid/11/1.xml": dblp_file("11/1", "Ada Okafor", FLOWS, BIDS, KERNELS, "Editorial", "Too old"),
        "/openalex/works": openalex_works((FLOWS, "10.1000/0", "from OpenAlex"), ("Stray", "10.1000/9", "x")),
        "/semantic_scholar/paper/batch": [
            {"title": "?", "abstract": "from S2", "externalIds": {"DOI": "10.1000/1"}}
        ],
        "/arxiv/api/query": feed(arxiv_entry(KERNELS.upper(), "A. Okafor", "from arXiv")),
    }
    found = collect(replace(ADA, dblp="https://dblp.org/pid/11/1.html"), server.gateway(), since=2022)
    assert [(work.title, work.abstract) for work in found.works] == [
        (FLOWS, "from OpenAlex"),
        (BIDS, "from S2"),
        (KERNELS, "from arXiv"),
    ]
    assert server.asked("/semantic_scholar")[0].json == {"ids": ["DOI:10.1000/1", "DOI:10.1000/2"]}
    assert not server.asked(SEARCH)


def test_the_same_title_by_strangers_adds_nothing(server):
    server.answers["/dblp/pid/11/1.xml"] = dblp_file("11/1", "Ada Okafor", FLOWS)
    server.answers["/arxiv/api/query"] = feed(arxiv_entry(FLOWS, "Cy Marsh", "another paper"))
    assert collect(replace(ADA, dblp="11/1"), server.gateway()).works[0].abstract == ""


def test_namesakes_are_asked_about_even_if_one_has_the_affiliation(server):
    list_people(
        server,
        ("11/1", "Ada Okafor 0001", {"affiliation": "Oak Institute"}),
        ("11/2", "Ada Okafor 0002", {"affiliation": "University of Elm, Norway"}),
        ("11/3", "Adam Okaforson", {}),
    )
    found = collect(ADA, server.gateway())
    assert not found.works
    assert [(c.id, c.affiliations, c.titles) for c in found.candidates] == [
        ("11/2", ("University of Elm, Norway",), ("The work of 11/2",)),
        ("11/1", ("Oak Institute",), ("The work of 11/1",)),
    ]
    assert collect(ADA, server.gateway(), chosen=(Service.DBLP, "11/1")).works[0].title == "The work of 11/1"
    left = collect(ADA, server.gateway(), rejected=[(Service.DBLP, "11/1")])
    assert (left.works, [candidate.id for candidate in left.candidates]) == ([], ["11/2"])


@pytest.mark.parametrize(
    ("reviewer", "listed", "facts", "accepted"),
    [
        ("Ada Okafor", "Ada Okafor", {}, True),
        ("Ada Okafor", "Ada N. Okafor", {"affiliation": "University of Elm"}, True),
        ("Ada Okafor", "Ada Okafor", {"affiliation": "Oak University"}, False),
        ("Ada Okafor", "Ada Okafor", {"mixed": True}, False),
        ("Ada Okafor", "A. Okafor", {}, False),
        ("Wei Wang", "Wei Wang", {}, False),
        ("Wei Wang", "Wei Wang", {"affiliation": "University of Elm"}, True),
    ],
)
def test_a_sole_match_is_taken_only_beyond_doubt(server, reviewer, listed, facts, accepted):
    list_people(server, ("11/1", listed, facts))
    found = collect(replace(ADA, name=reviewer), server.gateway())
    assert (bool(found.works), found.found_by_name, not found.candidates) == (accepted,) * 3


def test_an_orcid_id_settles_namesakes(server):
    list_people(server, ("11/1", "Ada Okafor 0001", {}), ("11/2", "Ada Okafor 0002", {"orcid": ORCID}))
    assert collect(replace(ADA, orcid=ORCID), server.gateway()).person.id == "11/2"


@pytest.mark.parametrize("given", ["Ada Okafor 0002", "https://dblp.org/pers/hd/o/Okafor_0002:Ada"])
def test_dblp_ids_of_the_older_kinds(server, given):
    list_people(server, ("11/1", "Ada Okafor 0001", {}), ("11/2", "Ada Okafor 0002", {}))
    assert collect(replace(ADA, dblp=given), server.gateway()).person.id == "11/2"


def test_an_imported_id_of_someone_else_or_of_a_bin_is_not_used(server):
    list_people(server, ("11/1", "Cy Marsh", {}), ("11/2", "Ada Okafor", {"mixed": True}))
    other = collect(replace(ADA, dblp="11/1"), server.gateway())
    assert (other.works, other.question) == ([], "The imported DBLP id belongs to Cy Marsh.")
    mixed = collect(replace(ADA, dblp="11/2"), server.gateway())
    assert (mixed.works, mixed.notes) == ([], ["The DBLP id 11/2 is shared by several people."])


def test_while_dblp_is_blocked_another_service_lists_the_titles(server):
    author = {
        "id": "https://openalex.org/A1000",
        "display_name": "Ada Okafor",
        "last_known_institutions": [{"display_name": "University of Elm"}],
    }
    server.answers |= {
        "/dblp/pid/11/1.xml": CHALLENGE,
        "/openalex/authors": {"results": [author]},
        "/openalex/authors/A1000": author,
        "/openalex/works": openalex_works((FLOWS, "10.1000/0", "text")),
    }
    found = collect(replace(ADA, dblp="11/1"), server.gateway())
    assert found.blocked == {Service.DBLP: "DBLP answers programs with a bot challenge"}
    assert [work.title for work in found.works] == [FLOWS]
    assert len(server.asked("/dblp")) == 1


def test_orcid_is_searched_last(server):
    person = {"orcid-id": ORCID, "given-names": "Ada", "family-names": "Okafor", "institution-name": ["Oak"]}
    server.answers["/orcid/expanded-search"] = {"expanded-result": [person], "num-found": 1}
    [candidate] = collect(ADA, server.gateway()).candidates
    assert (candidate.id, candidate.affiliations) == (ORCID, ("Oak",))


def test_a_postponed_collection_has_its_titles_and_resumes_from_the_cache(server):
    ada, cache = replace(ADA, dblp="11/1"), MemoryCache()
    server.answers["/dblp/pid/11/1.xml"] = dblp_file("11/1", "Ada Okafor", FLOWS)
    server.answers["/openalex/works"] = Answer(status=429, headers={"Retry-After": "49210"})
    first = collect(ada, server.gateway(cache=cache))
    assert (first.postponed.service, len(first.works)) == (Service.OPENALEX, 1)
    server.answers["/openalex/works"] = openalex_works((FLOWS, "10.1000/0", "text"))
    server.requests.clear()
    second = collect(ada, server.gateway(cache=cache))
    assert (second.postponed, second.works[0].abstract) == (None, "text")
    assert [request.path for request in server.requests] == ["/openalex/works"]


@pytest.mark.parametrize("name", ["Reviewer 3", "TBD", "Dummy Account", "PC Chair", "test user"])
def test_placeholders_are_not_searched_for(server, name):
    assert is_placeholder(replace(ADA, name=name))
    assert not collect(replace(ADA, name=name), server.gateway()).works
    assert not server.requests


def test_people_are_not_placeholders():
    assert not any(is_placeholder(replace(ADA, name=name)) for name in ["Ada Test", "Li Na", "王伟", ""])


@pytest.mark.parametrize(
    ("pdf", "cause"),
    [
        (make_pdf(f"{FLOWS}\nAda Okafor1, Bo Lund2\nAbstract\nWe match."), None),
        (make_pdf(f"{FLOWS}\nBo Lund\nAbstract\nWe improve on Ada Okafor."), "does not name"),
        (make_pdf(f"{BIDS}\nAda Okafor\nAbstract\nWe bid."), "another title"),
        (b"<p>Please sign in</p>", "cannot be read"),
    ],
    ids=["right", "cites", "other", "page"],
)
def test_full_text_is_verified(server, pdf, cause):
    server.answers["/arxiv/pdf/2401.00001"] = pdf
    work = Work(title=FLOWS, arxiv="2401.00001")
    if cause:
        with pytest.raises(DownloadError, match=cause):
            fetch_full_text(work, ADA.name, server.gateway())
    else:
        assert "We match." in fetch_full_text(work, ADA.name, server.gateway())


def test_a_search_that_has_moved_is_a_block_and_not_an_absence(server):
    server.answers.clear()
    found = collect(ADA, server.gateway())
    assert (len(found.blocked), found.notes) == (4, [])
