import pytest

from chairside import Author, Bid, InputError, Role


def test_papers_and_committee(facts, exports):
    read = facts(exports / "hotcrp")
    assert list(read.papers) == ["12", "13", "15"]
    assert read.papers["12"].collaborators == ("Di Lake (Example Academy)", "All (Wool Lab)")
    assert (read.papers["13"].authors, read.papers["13"].topics) == ((Author(name="Bo Marsh"),), ())
    assert {key: p.max_load for key, p in read.reviewers.items()} == {
        "cy": None,
        "eve": None,
        "fin": None,
        "di": None,
        "hal": 0,
    }
    cy, eve = read.reviewers["cy"], read.reviewers["eve"]
    assert (cy.topics, cy.tags) == (("Storage", "Graphs"), ("heavy", "theory"))
    assert cy.collaborators == ("Zoë Quill (Example University)", "All (Example Labs)")
    assert (eve.topics, eve.collaborators) == ((), ())
    assert "did not export paper 9" in read.notes
    assert "left out 1 row about reviewer gil@example.org" in read.notes


def test_preferences_are_on_each_reviewers_own_scale(facts, exports):
    read = facts(exports / "hotcrp")
    assert read.bids == {
        ("12", "eve"): Bid.EAGER,
        ("13", "eve"): Bid.WILLING,
        ("13", "cy"): Bid.EAGER,
        ("15", "cy"): Bid.UNWILLING,
    }
    assert set(read.conflicts) == {("12", "cy"), ("12", "fin"), ("13", "di"), ("15", "eve")}


def test_assignment_and_letter_scores(facts, exports):
    read = facts(exports / "hotcrp")
    assert read.assignment == {("12", "eve"): (Role.REVIEWER, False), ("12", "di"): (Role.SENIOR, False)}
    assert read.reviews == {("12", "eve"): (3, 3), ("12", "hal"): (1, None)}


def test_a_single_paper_is_a_bare_object(facts, tmp_path):
    (tmp_path / "socks27-paper7-data.json").write_text('{"pid": 7, "title": "Alone"}')
    assert facts(tmp_path).papers["7"].title == "Alone"


def test_older_headers_and_contacts_who_are_not_authors(facts, files):
    authors = "paper,title,first,last,email,affiliation,iscontact\n1,A,Bo,Marsh,bo@example.org,Labs,yes\n"
    authors += "1,A,Cy,Reed,cy@example.org,,nonauthor\n"
    read = facts(files(a=authors, b="first,last,email,affiliation,roles\nCy,Reed,cy@example.org,,pc\n"))
    assert [author.name for author in read.papers["1"].authors] == ["Bo Marsh"]
    assert read.conflicts == {("1", "cy"): "contact for the paper"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"pid": 1}, {"pid": 2, "authors": "Bo"}]', "row 2: authors must be a list"),
        ('[{"pid": 1, "title": []}]', "title must be text"),
        ('[{"pid": 1}, 3]', "not a JSON object"),
        ('[{"pid": 1},\n{"pid"', "row 2: the JSON is damaged"),
    ],
)
def test_bad_json(facts, tmp_path, text, message):
    (tmp_path / "data.json").write_text(text)
    with pytest.raises(InputError, match=message):
        facts(tmp_path)
