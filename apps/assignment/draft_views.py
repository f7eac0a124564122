"""The list of drafts, and what is done to a draft as a whole."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.assignment import publishing
from apps.assignment.board import board_of
from apps.assignment.drafts import delete_draft, fork, reason_to_keep
from apps.assignment.edit_views import seen_version
from apps.assignment.pages import change_stamp, render_draft
from apps.assignment.selectors import draft_or_404, drafts_of
from apps.conferences.access import Access, Refused


def drafts(request: HttpRequest, access: Access) -> HttpResponse:
    listed = drafts_of(access).select_related("parent", "created_by")
    return render(request, "assignment/drafts.html", {"drafts": listed, "published": publishing.published()})


def stamp(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    """What an open page polls, to learn of a co-chair's changes."""
    return HttpResponse(change_stamp(access, draft_or_404(access, draft_id)), "text/plain")


def share(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    board = board_of(access, draft)
    context = {
        "tab": "share",
        "others": drafts_of(access).exclude(pk=draft.pk).filter(version__gt=1, published_at=None),
        "tracks": sorted({paper.track for paper in board.conference.papers} - {""}),
        "obstacles": publishing.obstacles(access, draft),
        "reason_to_keep": reason_to_keep(access, draft),
        "approvals": draft.approvals.filter(version=draft.version).select_related("by"),
    }
    return render_draft(request, access, draft, board, "assignment/share.html", context)


def _name(request: HttpRequest) -> str:
    return " ".join(request.POST.get("name", "").replace("\0", "").split())[:200]


@require_POST
def fork_draft(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    parent = draft_or_404(access, draft_id)
    draft = fork(access, parent, _name(request) or f"{parent.name}, {access.user.name}'s part")
    messages.success(
        request, f"This is your fork. Merge it back into {parent.name} under Share when it is ready."
    )
    return redirect(draft)


@require_POST
def rename(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    draft.name = _name(request) or draft.name
    draft.save(update_fields=["name"])
    return redirect(access.url("assignment:share", draft.pk))


@require_POST
def delete(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    try:
        delete_draft(access, draft)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(access.url("assignment:share", draft_id))
    messages.success(request, f"{draft.name} is deleted.")
    return redirect(access.url("assignment:drafts"))


@require_POST
def publish(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    try:
        if publishing.publish(access, draft, seen_version=seen_version(request)):
            messages.success(
                request, f"Version {draft.version} is published. PC members now see their papers."
            )
        else:
            messages.warning(
                request,
                "You have approved this version. It is published once a chair who can see your hidden "
                "papers approves it too.",
            )
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect(access.url("assignment:share", draft.pk))
