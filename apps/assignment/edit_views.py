"""Edits in place. Each answers with the page that it came from."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from apps.assignment import changes
from apps.assignment.edits import Action, Edit, apply_edits
from apps.assignment.models import Change, Draft
from apps.assignment.reports import summary, warnings_after
from apps.assignment.selectors import changes_of, draft_or_404
from apps.conferences.access import Access, Refused


def _id(**options: bool) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=2**62, **options)  # type: ignore[arg-type]


class EditForm(forms.Form):
    action = forms.TypedChoiceField(choices=[(action, action) for action in Action], coerce=Action)
    paper = _id()
    reviewer = _id()
    other = _id(required=False)
    version = _id()


@require_POST
def edit(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    draft, form = draft_or_404(access, draft_id), EditForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest("This is not an edit.")
    version = form.cleaned_data.pop("version")
    edits = [Edit(**form.cleaned_data)]
    return attempt(request, access, draft, lambda: apply_edits(access, draft, edits, seen_version=version))


@require_POST
def undo(request: HttpRequest, access: Access, draft_id: int, version: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    change = get_object_or_404(changes_of(access, draft), version=version)
    return attempt(request, access, draft, lambda: changes.undo(access, change))


def attempt(
    request: HttpRequest, access: Access, draft: Draft, act: Callable[[], Change | None]
) -> HttpResponse:
    """Do it, tell the user what came of it, and go back to the page named by `next`."""
    try:
        change = act()
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, summary(access, change) if change else "There was nothing to change.")
        for warning in warnings_after(access, change) if change else []:
            messages.warning(request, warning)
    return back(request, draft)


def back(request: HttpRequest, draft: Draft) -> HttpResponse:
    target = request.POST.get("next", "")
    is_ours = target.startswith("/") and url_has_allowed_host_and_scheme(target, allowed_hosts=None)
    return redirect(target if is_ours else draft)
