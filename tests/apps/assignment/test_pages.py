from tests.web import paper, person


def test_alternatives_are_ranked_and_leave_out_conflicts(chair, draft):
    context = chair.get("assignment:paper", draft.pk, paper(3).pk).context
    assert [row.of_reviewer.name for row in context["alternatives"]][-1] == "Eve Stone"
    context = chair.get("assignment:paper", draft.pk, paper(1).pk).context
    ranked = [(row.of_reviewer.name, row.of_reviewer.load) for row in context["alternatives"]]
    assert ranked == [("Bo Marsh", 1), ("Eve Stone", 0), ("Cy Reed", 1)]
    assert context["panel"][0].topics == ["Graphs"]


def test_a_reviewer_page_offers_substitutes_with_room_and_other_papers(chair, draft):
    context = chair.get("assignment:reviewer", draft.pk, person("ada").pk).context
    [(own, substitute)] = context["papers"]
    assert (own.of_paper.paper.id, substitute.of_reviewer.name) == ("1", "Eve Stone")
    best, held_by = context["alternatives"][0]
    assert (best.of_paper.paper.id, held_by.of_reviewer.name) == ("2", "Bo Marsh")


def test_lists_search_and_sort(chair, draft):
    rows = chair.get("assignment:papers", draft.pk, q="GRAPHS", sort="title").context["rows"]
    assert [row.paper.id for row, _ in rows] == ["2", "1"]
    rows = chair.get("assignment:reviewers", draft.pk, sort="load").context["rows"]
    assert rows[0][0].name == "Eve Stone"
