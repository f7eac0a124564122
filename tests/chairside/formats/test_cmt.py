import shutil

import openpyxl
import pytest
import xlwt

from chairside import Author, Bid, InputError, Role
from chairside.formats._reading import Choices, read_as_chosen


def test_papers_from_every_track(facts, exports):
    read = facts(exports / "cmt")
    assert list(read.papers) == ["20", "12", "13"]
    socks = read.papers["12"]
    assert (socks.track, socks.abstract) == ("Research", "We pair them.\nThen we fold them & rest.")
    assert socks.authors == (
        Author(name="Zoë Quill", email="zoe@uni.example", affiliation="Example University, Wool Lab (North)"),
        Author(name="Cy Reed", email="cy@example.org", affiliation="Example Institute"),
    )
    assert socks.topics == ("Theory -> Graphs", "Systems -> Storage", "Logic, Sets / Types (misc)")
    assert socks.conflict_domains == ("uni.example", "wool.example", "inst.example", "old.example")
    assert (read.papers["20"].abstract, read.papers["20"].track) == ("", "Demos")
    assert "desk-rejected: paper 14" in read.notes


def test_people(facts, exports):
    people = facts(exports / "cmt").reviewers
    assert {key: (p.name, p.role, p.max_load) for key, p in people.items()} == {
        "cy": ("Cy Reed", Role.REVIEWER, 4),
        "eve": ("Eve M Stone", Role.REVIEWER, None),
        "fin": ("Fin Muñoz", Role.REVIEWER, 2),
        "di": ("Di Lake", Role.SENIOR, None),
    }
    assert people["eve"].affiliation == '"Stone" Works'
    assert people["di"].topics == ("Systems -> Storage", "Theory -> Graphs")
    assert (people["cy"].dblp, people["cy"].conflict_domains) == (
        "https://dblp.org/pid/00/0",
        ("inst.example", "old.example"),
    )


def test_links(facts, exports):
    read = facts(exports / "cmt")
    assert read.bids == {
        ("12", "eve"): Bid.EAGER,
        ("12", "fin"): Bid.UNWILLING,
        ("13", "cy"): Bid.WILLING,
        ("20", "cy"): Bid.IN_A_PINCH,
    }
    assert set(read.conflicts) == {("12", "cy"), ("13", "eve")}
    assert read.scores == {("12", "eve"): 0.75, ("13", "cy"): 0.5, ("20", "fin"): 0.125}
    assert {pair: role for pair, (role, _) in read.assignment.items()} == {
        ("12", "eve"): Role.REVIEWER,
        ("12", "fin"): Role.REVIEWER,
        ("12", "di"): Role.SENIOR,
    }
    assert read.reviews == {("12", "eve"): (5, 3), ("12", "fin"): (-1, None), ("20", "cy"): (4, None)}
    assert [name for name, kind in read.kinds.items() if not kind] == [
        "MetaReviews.xls",
        "ReviewRatings.txt",
        "ReviewerSuggestions.txt",
    ]


def test_old_cmt(facts, exports):
    read = facts(exports / "old-cmt")
    assert read.papers["12"].topics == ("Graphs", "Storage")
    assert {key: (p.role, p.max_load) for key, p in read.reviewers.items()} == {
        "cy": (Role.REVIEWER, None),
        "eve": (Role.REVIEWER, 0),
        "di": (Role.SENIOR, None),
    }
    assert read.reviewers["cy"].topics == ("Storage", "Graphs")
    assert read.reviewers["cy"].conflict_domains == ("inst.example",)
    assert read.bids == {("12", "eve"): Bid.EAGER, ("13", "cy"): Bid.UNWILLING}
    assert set(read.conflicts) == {("12", "cy"), ("13", "eve"), ("13", "di")}
    assert read.scores == {("12", "eve"): -3.5, ("13", "cy"): 12.25, ("13", "eve"): 1}
    assert set(read.assignment) == {("12", "eve"), ("12", "di")}
    assert read.reviews == {("12", "eve"): (7, 4)}


@pytest.mark.parametrize("container", ["xls", "xlsx"])
def test_workbooks_saved_again(facts, tmp_path, container):
    rows = [["Research"], [], ["Paper ID", "Reviewer Email", "Bid"], [12.0, "Eve@example.org", "4 - Eager"]]
    if container == "xls":
        book = xlwt.Workbook()
        sheet = book.add_sheet("Research")
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
    else:
        book = openpyxl.Workbook()
        for cells in rows:
            book.active.append(cells)
    book.save(tmp_path / "export.xls")
    assert facts(tmp_path).bids == {("12", "eve"): Bid.EAGER}


def test_bids_as_a_grid(facts, files):
    folder = files(Bids="Paper ID,Paper Title,cy@example.org,eve@example.org\n12,Socks,,Not Willing\n")
    assert facts(folder).bids == {("12", "eve"): Bid.UNWILLING}


def test_user_information_adds_addresses_and_areas(facts, files):
    header = "First Name,Last Name,Email,Organization,DBLP URL,Publication Emails,Conflict Domains,"
    header += "Write-in Conflicts,Primary Subject Area,Secondary Subject Areas"
    row = 'Cy,Reed,cy@example.org,Inst,,"c@old.example,cy@example.org",a.example; b.example,[],Graphs,A; B'
    cy = facts(files(**{"User Information": f"{header}\n{row}\n"})).reviewers["cy"]
    assert (cy.emails, cy.topics) == (("cy@example.org", "c@old.example"), ("Graphs", "A", "B"))
    assert (cy.conflict_domains, cy.collaborators) == (("a.example", "b.example"), ())


def test_papers_may_name_meta_reviewers_who_were_not_brought(facts, exports):
    read = facts(exports / "cmt/Papers.xls", exports / "cmt/Reviewers.txt")
    assert set(read.assignment) == {("12", "eve")}
    assert "di@example.org" in read.notes


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("5 - Eager", "5 - Thrilled", 'Bids.xml, row 3: bid "5 - Thrilled" is not one of'),
        ("5 - Eager", "4", "row 3: bid .* only a number"),
        ("eve@", "eva@", 'row 3: reviewer "eva@example.org" is not among'),
        ('email="eve@example.org"', "", "row 3: email is empty"),
        ("</bids>", "", "cut short"),
    ],
)
def test_bad_bids(facts, exports, tmp_path, old, new, message):
    (tmp_path / "Bids.xml").write_text((exports / "cmt/Bids.xml").read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        facts(tmp_path, exports / "cmt/Reviewers.txt")


def test_the_chair_can_pick_the_score_question(exports, tmp_path):
    text = (exports / "cmt/Reviews.xls").read_text().replace("Recommendation", "Clarity")
    (tmp_path / "Reviews.xls").write_text(text)
    reading = read_as_chosen([tmp_path], Choices(questions={"score": "clarity"}))
    assert [review.score for review in reading.conference.reviews] == [2, 1, 4]
    with pytest.raises(InputError, match=r"must pick out one.*Q2 \(Clarity"):
        read_as_chosen([tmp_path], Choices(questions={"score": "overall"}))


@pytest.mark.parametrize(
    "name",
    [
        "Papers.xls",
        "Users.txt",
        "Quotas.txt",
        "ReviewerConflicts.txt",
        "Bids.xml",
        "Assignments.xml",
        "Reviews.xls",
        "Reviewers.txt",
    ],
)
def test_content_decides_whatever_the_name(facts, exports, tmp_path, name):
    shutil.copy(exports / "cmt" / name, tmp_path / "download.txt")
    assert set(facts(tmp_path).kinds.values()) == set(facts(exports / "cmt" / name).kinds.values())
