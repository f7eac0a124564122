from datetime import date

import pytest

from chairside import Author, Conference, InputError, Paper, Publication, Reviewer
from chairside.conflicts import Kind, Rules, detect_conflicts, parse_aliases

THIS_YEAR = date.today().year


def verdicts(conference, rules=None):
    return {
        (conference.papers[paper].id, conference.reviewers[reviewer].id): {
            ground.kind: "possible" if ground.possible else "sure" for ground in grounds
        }
        for paper, reviewer, grounds in detect_conflicts(conference, rules)
    }


def verdict(author, reviewer, rules=None, publications=(), **paper):
    conference = Conference(
        papers=[Paper(id="p", authors=(Author(**{"name": "Ada Quill"} | author),), **paper)],
        reviewers=[Reviewer(id="r", **{"name": "Cy Reed"} | reviewer)],
        publications=publications,
    )
    return verdicts(conference, rules).get(("p", "r"), {})


@pytest.mark.parametrize(
    ("author", "reviewer", "expected"),
    [
        ({"email": "cy@gmail.com"}, {"emails": ("reed@elm.edu", "cy@gmail.com")}, "sure"),
        ({"email": "c.y+conf@googlemail.com"}, {"emails": ("cy@gmail.com",)}, "sure"),
        ({"name": "Müllner, Jörg"}, {"name": "Joerg Muellner"}, "sure"),
        ({"name": "Reed Cy"}, {}, "sure"),
        ({"name": "C. Reed"}, {}, "possible"),
        ({"name": "C. Reed", "email": "c@elm.edu"}, {"emails": ("cy@cs.elm.edu",)}, "sure"),
        ({"name": "Wei Wang"}, {"name": "Wei Wang"}, "possible"),
        ({"name": "Wei Wang", "affiliation": "Elm Labs"}, {"name": "WANG Wei", "affiliation": "Elm"}, "sure"),
        ({"name": "Cora Reed"}, {}, None),
        ({"name": "Anonymous Author"}, {"name": "Anonymous Author"}, None),
        ({"name": ""}, {"name": ""}, None),
    ],
)
def test_authorship(author, reviewer, expected):
    assert verdict(author, reviewer).get(Kind.AUTHOR) == expected


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("cs.elm.edu", "elm.edu", True),
        ("cs.elm.ac.uk", "maths.elm.ac.uk", True),
        ("fb.com", "meta.com", True),
        ("cs.elm.example.org", "elm.example.org", True),
        ("elm.ac.uk", "oak.ac.uk", False),
        ("elm.edu.cn", "oak.edu.cn", False),
        ("elm.edu", "stelm.edu", False),
        ("elm.edu", "elm.edu.au", False),
        ("elm.example.org", "oak.example.org", False),
        *(
            (host, host, False)
            for host in ["gmail.com", "yahoo.co.jp", "vip.163.com", "example.org", "none.com"]
        ),
    ],
)
def test_addresses(one, other, same):
    found = verdict({"email": f"ada@{one}"}, {"emails": (f"cy@{other}",)})
    assert found == ({Kind.INSTITUTION: "sure"} if same else {})


@pytest.mark.parametrize(
    "typed", ["elm.edu", "@ELM.edu", "*.elm.edu", "https://www.elm.edu/", "oak.edu, elm.edu"]
)
def test_declared_domains_count_on_either_side(typed):
    assert verdict({"email": "ada@cs.elm.edu"}, {"conflict_domains": (typed,)}) == {Kind.INSTITUTION: "sure"}
    assert verdict({}, {"emails": ("cy@elm.edu",)}, conflict_domains=(typed,)) == {Kind.INSTITUTION: "sure"}


@pytest.mark.parametrize("typed", ["none", "n/a", "edu", "ac.uk", "gmail.com", "no.conflict", "-"])
def test_declared_placeholders_join_nobody(typed):
    assert verdict({}, {"conflict_domains": (typed,)}, conflict_domains=(typed,)) == {}


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Dept. of Physics, Univ. of Elm, Norway", "The University of Elm", "sure"),
        ("Université d'Orme", "UNIVERSITE D’ORME (France)", "sure"),
        ("Elm University School of Medicine", "Elm University", "sure"),
        ("Larch Research, Oslo", "Larch, Inc.", "sure"),
        ("Oak College / Larch Labs", "Larch", "sure"),
        ("Google and Elm University", "Google DeepMind", "sure"),
        ("Google and Elm University", "Elm University", "sure"),
        ("M.I.T.", "CSAIL, Massachusetts Institute of Technology", "sure"),
        ("UC Davis", "University of California, Davis", "sure"),
        ("IIT Delhi", "Indian Institute of Technology, Delhi", "sure"),
        ("Elm University", "University of Elm", "possible"),
        ("University of California, Davis", "University of California, Irvine", None),
        ("University of Washington", "Washington University", None),
        ("Elm University", "Elm State University", None),
        ("Elm University", "Elm University of Technology", None),
        ("Computer Science, Elm University, Oslo", "Computer Science, Oak University, Oslo", None),
        ("Institute of Software, Larch, China", "Institute of Software, Birch, China", None),
        ("AI Lab, Larch", "AI Lab, Birch", None),
        ("Larch, Cambridge, UK", "Birch, Cambridge, UK", None),
        *((same, same, None) for same in ["", "N/A", "None", "-", "Independent Researcher", "Self-employed"]),
    ],
)
def test_affiliations(one, other, expected):
    assert verdict({"affiliation": one}, {"affiliation": other}).get(Kind.INSTITUTION) == expected


def test_an_affiliation_is_tied_to_the_domain_that_its_people_write_from():
    staff = [Author(name="", email=f"{n}@eu.edu", affiliation="Elm University") for n in ("al", "bo")]
    conference = Conference(
        papers=[
            Paper(id="1", authors=tuple(staff)),
            Paper(id="2", authors=(Author(email="ada@gmail.com", affiliation="Elm University"),)),
        ],
        reviewers=[Reviewer(id="r", emails=("cy@eu.edu",))],
    )
    assert verdicts(conference) == {
        ("1", "r"): {Kind.INSTITUTION: "sure"},
        ("2", "r"): {Kind.INSTITUTION: "possible"},
    }


def test_aliases_join_institutions_and_chain_and_ignoring_one_name_ignores_all():
    sides = {"affiliation": "Optics Group, Larch"}, {"emails": ("cy@mail.birch.io",)}
    aliases = parse_aliases("Larch Inc.; larch.com\n\nbirch.io = larch.com\n")
    assert verdict(*sides) == {}
    assert verdict(*sides, Rules(aliases=aliases)) == {Kind.INSTITUTION: "sure"}
    assert verdict(*sides, Rules(aliases=aliases, ignored=("larch.com",))) == {}


def test_aliases_separated_by_commas_are_refused():
    with pytest.raises(InputError, match=r"Line 2: .* semicolons"):
        parse_aliases("a.edu; b.edu\nElm, elm.edu")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Wei Wang (Elm University)", "sure"),
        ("Wei Wang, Elm University", "sure"),
        ("Advisor: Wang, Wei", "possible"),
        ("Wei Wang (Oak College)", "possible"),
        ("Somebody <ww@gmail.com>", "sure"),
        ("All (Elm University)", "sure"),
        ("Elm University", "sure"),
        ("Bo Marsh (Elm University)", None),
        ("Bo Marsh, Elm University", None),
        ("None", None),
    ],
)
def test_collaborators_count_on_either_side(line, expected):
    wang = {"name": "Wei Wang", "affiliation": "Elm University"}
    by_reviewer = verdict(wang | {"email": "ww@gmail.com"}, {"collaborators": (line,)})
    by_authors = verdict({}, wang | {"emails": ("ww@gmail.com",)}, collaborators=(line,))
    assert by_reviewer == by_authors == ({Kind.COLLABORATOR: expected} if expected else {})


def test_a_joint_submission_reaches_the_co_authors_other_papers_and_no_further():
    cy, ada, bo = (Author(name=n, email=f"{n[:2]}@gmail.com") for n in ("cy Reed", "ada Quill", "bo Marsh"))
    bylines = [(cy, ada), (ada, bo), (bo,), (Author(name="Quill, Ada", email="aq@oak.edu"),)]
    conference = Conference(
        papers=[Paper(id=str(at), authors=authors) for at, authors in enumerate(bylines)],
        reviewers=[Reviewer(id="r", emails=(cy.email,))],
    )
    assert verdicts(conference) == {
        ("0", "r"): {Kind.AUTHOR: "sure"},
        ("1", "r"): {Kind.SUBMISSION: "sure"},
        ("3", "r"): {Kind.SUBMISSION: "sure"},
    }
    assert [grounds[0].other_paper for _, _, grounds in detect_conflicts(conference)] == [None, 0, 0]


@pytest.mark.parametrize(
    ("year", "name", "expected"),
    [
        (THIS_YEAR - 4, "Quill, Ada", "sure"),
        (THIS_YEAR - 5, "Ada Quill", None),
        (None, "Ada Quill", "possible"),
        (THIS_YEAR, "A. Quill", "possible"),
        (THIS_YEAR, "Abel Quill", None),
    ],
)
def test_joint_publications(year, name, expected):
    publication = Publication(reviewer=0, title="On Socks", year=year, authors=("Cy Reed", name))
    assert verdict({}, {}, publications=[publication]).get(Kind.PUBLICATION) == expected


def test_an_authors_own_profile_shows_a_co_author_who_has_none():
    conference = Conference(
        papers=[Paper(id="p", authors=(Author(email="ada@elm.edu"),))],
        reviewers=[
            Reviewer(id="ada", name="Ada Quill", emails=("ada@elm.edu",)),
            Reviewer(id="cy", name="Cy Reed"),
        ],
        publications=[Publication(reviewer=0, title="On Socks", year=THIS_YEAR, authors=("Cy Reed",))],
    )
    reasons = detect_conflicts(conference).pairs().values.tolist()
    assert reasons == [
        "author of the paper, as ada@elm.edu",
        f"wrote “On Socks” ({THIS_YEAR}) with the author Ada Quill",
    ]


def test_a_sure_ground_comes_before_a_possible_one():
    conference = Conference(
        papers=[Paper(id="p", authors=(Author(name="C. Reed"), Author(email="bo@elm.edu")))],
        reviewers=[Reviewer(id="r", name="Cy Reed", emails=("cy@elm.edu",))],
    )
    [(_, _, grounds)] = detect_conflicts(conference)
    assert [(g.kind, g.possible) for g in grounds] == [(Kind.INSTITUTION, False), (Kind.AUTHOR, True)]


def test_an_empty_conference_has_no_findings():
    findings = detect_conflicts(Conference())
    assert (list(findings), len(findings.pairs())) == ([], 0)
