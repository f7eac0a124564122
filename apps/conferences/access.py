"""Who may see what. Every selector starts from an `Access`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django_scopes import scope

from apps.accounts.models import User
from apps.accounts.views import signed_in_user
from apps.conferences.line_breaks import restore_line_breaks
from apps.conferences.models import Conference, Conflict, MemberRole, Membership, Paper, Person
from chairside import ChairsideError


class Refused(ChairsideError):
    """An action that cannot be done as things stand. Nothing was changed."""


def blocking_conflicts() -> QuerySet[Conflict]:
    """All that are in force, whoever is asking. For checks, never for display."""
    return Conflict.objects.filter(dismissed_at=None)


@dataclass(frozen=True)
class Access:
    """One user in one conference, for the length of a request or job."""

    membership: Membership

    @property
    def conference(self) -> Conference:
        return self.membership.conference

    @property
    def user(self) -> User:
        return self.membership.user

    @property
    def is_chair(self) -> bool:
        return self.membership.role == MemberRole.CHAIR

    def require_chair(self) -> None:
        if not self.is_chair:
            raise PermissionDenied("Only a chair of the whole conference can do this.")

    def papers(self) -> QuerySet[Paper]:
        """Those in play that this user may know about. Filter other rows by `paper__in=access.papers()`."""
        return Paper.objects.filter(withdrawn=False).exclude(self._hidden())

    def reviewers(self) -> QuerySet[Person]:
        return Person.objects.exclude(role="")

    def conflicts(self) -> QuerySet[Conflict]:
        return blocking_conflicts().filter(paper__in=self.papers())

    @cached_property
    def hidden_paper_ids(self) -> frozenset[int]:
        """Of the papers in play."""
        return frozenset(self.barred_papers().filter(withdrawn=False).values_list("pk", flat=True))

    def barred_papers(self) -> QuerySet[Paper]:
        """The hidden papers, withdrawn ones too: logs and files still name their reviewers."""
        return Paper.objects.filter(self._hidden())

    @cached_property
    def sees_everything(self) -> bool:
        return self.is_chair and not self.barred_papers().exists()

    def url(self, name: str, *args: object) -> str:
        return reverse(name, args=[self.conference.slug, *args])

    def unrestricted(self) -> "Access":
        """With nothing hidden. For checks, never for display."""
        return _Unrestricted(self.membership)

    def _hidden(self) -> Q:
        conflicted = Q(pk__in=blocking_conflicts().filter(person=self.membership.person_id).values("paper"))
        return conflicted if self.is_chair else conflicted | ~Q(track__in=self.membership.tracks)


class _Unrestricted(Access):
    def _hidden(self) -> Q:
        return Q(pk__in=[])


def access_to(slug: str, user: User) -> Access:
    """To someone who is not in it, a conference does not exist."""
    memberships = Membership.objects.select_related("conference", "user")
    return Access(get_object_or_404(memberships, conference__slug=slug, user=user))


_View = Callable[..., HttpResponseBase]


def member_path(route: str, view: _View, name: str) -> URLPattern:
    """A page under /c/<slug>/ for chairs and track chairs. The view gets `(request, access, ...)`."""
    return _conference_path(route, view, name, chairs_only=False)


def chair_path(route: str, view: _View, name: str) -> URLPattern:
    """Like `member_path`, but closed to track chairs."""
    return _conference_path(route, view, name, chairs_only=True)


def _conference_path(route: str, view: _View, name: str, *, chairs_only: bool) -> URLPattern:
    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
        access = access_to(slug, signed_in_user(request))
        if chairs_only:
            access.require_chair()
        restore_line_breaks(request)
        request.access = access  # type: ignore[attr-defined]
        with scope(conference=access.conference):
            return view(request, access, **kwargs)

    guarded.chairs_only = chairs_only  # type: ignore[attr-defined]
    return path(f"c/<slug:slug>/{route}", login_required(guarded), name=name)
