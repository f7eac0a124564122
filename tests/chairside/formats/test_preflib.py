import pytest

from chairside import InputError
from chairside.formats import read_conference


def read(tmp_path, categories, *lines, voters=3):
    header = ["DATA TYPE: cat", "NUMBER ALTERNATIVES: 4", f"NUMBER VOTERS: {voters}"]
    header += [f"NUMBER CATEGORIES: {len(categories)}"]
    header += [f"CATEGORY NAME {at}: {name}" for at, name in enumerate(categories, start=1)]
    path = tmp_path / "bids.cat"
    path.write_text("\n".join([*(f"# {line}" for line in header), *lines]))
    return read_conference([path]).conference


def test_counts_bare_numbers_and_missing_papers(tmp_path):
    conference = read(tmp_path, ["Yes", "Maybe", "No"], "2: {1, 2},3,4", "1: 4,{},{1,2}")
    assert [reviewer.id for reviewer in conference.reviewers] == ["1", "2", "3"]
    bids = dict(zip(conference.bids, conference.bids.values, strict=True))
    assert bids == {(0, 0): 3, (1, 0): 3, (2, 0): 2, (0, 1): 3, (1, 1): 3, (2, 1): 2, (3, 2): 3}
    assert list(conference.conflicts) == [(2, 2)]


def test_no_is_a_refusal_only_beside_no_answer(tmp_path):
    conference = read(tmp_path, ["no", "No answer", "conflict"], "1: 1,{2,3},4", voters=1)
    assert (list(conference.bids), list(conference.bids.values)) == ([(0, 0)], [0])
    assert list(conference.conflicts) == [(3, 0)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("3: 1,2,3", "row 7: it has 3 groups"),
        ("3: {1,2,9},3", "row 7: there is no alternative 9"),
        ("3: {1,2},2", "row 7: it names an alternative twice"),
        ("3: {1,2", "row 7: this is not of the form"),
        ("2: {1,2},3", "ends after 2"),
        ("999999999: 1,2", "row 7: there are more voters"),
    ],
)
def test_bad_lines(tmp_path, line, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, ["Yes", "No"], line)


def test_the_2021_list_agrees_with_its_published_counts(facts, reference_data):
    read = facts(reference_data / "preflib-bids/00037-00000003.csv")
    levels = list(read.bids.values())
    assert (levels.count(3), levels.count(2), len(read.conflicts)) == (6665, 6253, 2945)
    roles = [reviewer.role for reviewer in read.reviewers.values()]
    assert (len(read.papers), roles.count("senior"), roles.count("reviewer")) == (526, 71, 596)
