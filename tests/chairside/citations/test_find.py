import pytest

from benchmarks.citations import decoys, published_papers
from chairside import Author, Conference, Paper, Publication, Reviewer
from chairside.citations import find_citations
from chairside.citations._find import match_citations
from chairside.citations._references import read_references
from chairside.matching import Options, assign

TITLE = "Sorting socks by colour: a survey"


def cited(reference, names, publications=()):
    conference = Conference(
        papers=[Paper(id="1")],
        reviewers=[Reviewer(id=name, name=name) for name in names],
        publications=publications,
    )
    found = match_citations(conference, {0: read_references(f"References\n[1] {reference}")})
    return {names[citation.reviewer]: citation.strength for citation in found}


def test_a_shared_family_name_is_not_enough():
    assert cited(f"A. Okafor. {TITLE}. 2020.", ["Ada Okafor", "Ben Okafor"]) == {"Ada Okafor": 1}
    assert cited(f"Ada Okafor. {TITLE}. 2020.", ["Ada Okafor", "Abel Okafor"]) == {"Ada Okafor": 1}


def test_initials_that_fit_several_reviewers_are_shared_until_a_profile_decides():
    reference, names = f"A. Okafor and C. Reed. {TITLE}. 2020.", ["Ada Okafor", "Abel Okafor"]
    assert cited(reference, names) == {"Ada Okafor": 0.5, "Abel Okafor": 0.5}
    assert cited(reference, names, [Publication(reviewer=1, title=TITLE.upper())]) == {"Abel Okafor": 1}
    with_reed = Publication(reviewer=0, title="Other", authors=("Ada Okafor", "Cy Reed"))
    assert cited(reference, names, [with_reed]) == {"Ada Okafor": 1}
    assert cited(reference, [*names, "Ann Okafor", "Art Okafor"]) == {}


def test_a_common_name_among_strangers_is_someone_else():
    reference = f"Y. Wang and C. Reed. {TITLE}. 2020."
    profile = [Publication(reviewer=0, title="Other", authors=tuple(f"Jo {c}irch" for c in "BDFGHKLMNP"))]
    assert cited(reference, ["Yi Wang"]) == {"Yi Wang": 1}
    assert cited(reference, ["Yi Wang"], profile) == {}
    assert cited(f"Yang Li. {TITLE}. 2020.", ["Li Yang"]) == {}


@pytest.mark.parametrize(
    ("title", "is_found"),
    [
        (f"{TITLE}.", True),
        ("Sorting socks", False),
        ("Proceedings of the Laundry Workshop", False),
        ("", False),
    ],
)
def test_a_profile_title_finds_an_author_hidden_by_et_al(title, is_found):
    reference = f"C. Reed et al., “{TITLE},” Proceedings of the Laundry Workshop, 2020."
    assert bool(cited(reference, ["Ada Okafor"], [Publication(reviewer=0, title=title)])) is is_found


def test_the_reviewer_citing_an_author_is_half_a_citation_and_moves_the_assignment():
    text = "Socks.\nReferences\n[1] A. Okafor and W. Wang. Darning. 2020.\n[2] C. Reed. Mine. 2019."
    authors = ["Bo Marsh", "Ada Okafor", "Wei Wang", "Cy Reed"]
    conference = Conference(
        papers=[Paper(id=name, authors=(Author(name=name),)) for name in authors],
        reviewers=[Reviewer(id="cy", name="Cy Reed", max_load=1), Reviewer(id="jo", name="Jo Birch")],
        publications=[Publication(reviewer=0, title="On Wool", full_text=text)],
    )
    result = find_citations(conference)
    [citation] = result.found
    assert (citation.paper, citation.strength, citation.transitive) == (1, 0.5, True)
    assert (
        citation.evidence
        == "The reviewer's “On Wool” cites Ada Okafor: [1] A. Okafor and W. Wang. Darning. 2020."
    )
    with_signal = Conference(
        papers=conference.papers, reviewers=conference.reviewers, citations=result.pairs()
    )
    for seed in range(3):
        assert [
            p.paper for p in assign(with_signal, Options(reviews=1, seed=seed)).pairs if p.reviewer == 0
        ] == [1]


def test_precision_and_recall_on_the_authors_own_bibliographies(reference_data):
    papers = list(published_papers(reference_data / "scholarly-pdfs"))
    truth = {
        (at, name) for at, (_, _, works, _) in enumerate(papers) for work in works for name in work.authors
    }
    everyone = {name for _, name in truth}
    people = sorted(everyone | decoys(everyone, [], namesakes=True))
    conference = Conference(
        papers=[Paper(id=paper[0]) for paper in papers],
        reviewers=[Reviewer(id=name, name=name) for name in people],
        pdfs={paper[0]: paper[1] for paper in papers},
    )
    found = {(citation.paper, people[citation.reviewer]) for citation in find_citations(conference).found}
    assert len(found & truth) >= 0.95 * len(found)
    assert len(found & truth) >= 0.90 * len(truth) > 100
