import pytest

from apps.conferences.models import Person


@pytest.mark.parametrize("typed", ["Özgür", "özgür", "ÖZGÜR", "Weiß", "ökonomie", "Ökonomie özg", "(ü)"])
def test_a_search_finds_letters_beyond_ascii_in_either_case(chair, typed):
    Person.objects.filter(name="Bo Marsh").update(name="Özgür Weiß (Ü)", topics=["Ökonomie"])
    found = chair.get("conferences:reviewers", q=typed).context["page"]
    assert [person.key for person in found] == ["bo@example.org"]


def test_any_parameter_may_ride_along_with_a_search(chair):
    assert 'name="items" value="x"' in chair.get("conferences:papers", items="x").text
