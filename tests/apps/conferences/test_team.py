import pytest
from django.test import Client
from django_scopes import ScopeError

from apps.accounts.models import User
from apps.conferences.models import Conference, Paper
from tests.web import paper

NEWCOMER = {"name": "Kim", "password1": "correct-socks", "password2": "correct-socks"}


def visible(member):
    return [row["id"] for row in member.api.get(member.url("api:papers")).json()["results"]]


def test_an_unscoped_query_fails(db):
    with pytest.raises(ScopeError):
        Paper.objects.count()


def test_an_invitation_makes_one_account_for_its_own_address(chair):
    link = chair.post(
        "conferences:team", email="Kim@example.org", role="track_chair", tracks="Applied"
    ).context["link"]
    newcomer = Client()
    newcomer.post(link, NEWCOMER | {"email": "other@example.org"})
    membership = chair.conference.memberships.get(user__email="kim@example.org")
    assert (membership.role, membership.tracks) == ("track_chair", ["Applied"])
    assert newcomer.get(chair.url("conferences:home")).status_code == 200
    assert Client().get(link).status_code == 404


def test_an_invitation_never_opens_an_existing_account(chair):
    User.objects.create(email="kim@example.org", name="Kim")
    link = chair.post("conferences:team", email="kim@example.org", role="chair").context["link"]
    assert "/sign-in/" in Client().post(link, NEWCOMER).url
    assert "is for kim@example.org" in chair.client.post(link, NEWCOMER).text
    assert chair.conference.memberships.count() == 1


def test_the_last_chair_stays(chair):
    assert "at least one chair" in chair.post("conferences:remove_member", chair.access.membership.pk).text


def test_conflicts_and_tracks_hide_papers(chair):
    assert visible(chair.invite("cy@example.org")) == ["1", "3", "4"]
    assert visible(chair.invite("track@example.org", "track_chair", ["Applied"])) == ["4"]
    chair.post("conferences:declare_own_conflict", paper(3).pk)
    assert visible(chair) == ["1", "2", "4"]
    chair.post("conferences:add_address", address="DI@example.org")
    assert visible(chair) == ["2", "4"]


def test_a_name_with_a_line_break_can_be_typed_to_delete(new_chair):
    Conference.objects.update(name="Two\nlines")
    assert "are deleted" in new_chair.post("conferences:delete", name="Two lines").text


def test_deleting_a_conference_removes_its_rows_and_files(chair, draft, django_capture_on_commit_callbacks):
    chair.conference.folder.mkdir(parents=True, exist_ok=True)
    chair.post("conferences:delete", name="Another name")
    assert Conference.objects.exists()
    with django_capture_on_commit_callbacks(execute=True):
        chair.post("conferences:delete", name=chair.conference.name)
    assert not Paper.objects.exists()
    assert not chair.conference.folder.exists()
