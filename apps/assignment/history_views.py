"""A draft's past, and comparisons between any two versions."""

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from apps.assignment import history
from apps.assignment.board import Board, board_of
from apps.assignment.comparison import Comparison
from apps.assignment.edit_views import attempt, seen_version
from apps.assignment.models import Change
from apps.assignment.pages import render_draft
from apps.assignment.reports import MOST_TOLD, sentences
from apps.assignment.selectors import changes_of, draft_or_404, drafts_of, runs_of, visible_items
from apps.conferences.access import Access
from apps.conferences.listing import page_of, whole_numbers


def log(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    page = page_of(request, changes_of(access, draft).select_related("undoes"))
    ids = [change.pk for change in page]
    items = visible_items(access).filter(change__in=ids)
    sizes = dict(items.values_list("change").annotate(Count("pk")))
    small = items.filter(change__in=[pk for pk in ids if sizes[pk] <= MOST_TOLD])
    told = list(small.select_related("paper", "reviewer").order_by("pk"))
    undone = set(Change.objects.filter(undoes__in=ids).values_list("undoes", flat=True))
    entries = [
        {
            "change": change,
            "size": sizes[change.pk],
            "text": sentences([item for item in told if item.change_id == change.pk]),
            "undone": change.pk in undone,
        }
        for change in page
    ]
    context = {"tab": "history", "page": page, "entries": entries}
    return render_draft(request, access, draft, board_of(access, draft), "assignment/history.html", context)


@require_POST
def restore(request: HttpRequest, access: Access, draft_id: int, version: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    return attempt(
        request,
        access,
        draft,
        lambda: history.restore(access, draft, version, seen_version=seen_version(request)),
    )


def compare(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    """`a` and `b` each name a draft as "7", or one of its versions as "7.3"."""
    draft = draft_or_404(access, draft_id)
    drafts = list(drafts_of(access))
    names = {each.pk: each.name for each in drafts}
    choices = {str(each.pk): each.name for each in drafts}
    for run in runs_of(access).only("draft", "version", "options"):
        label = f"{names[run.draft_id]}, version {run.version} (solved by {run.options['objective']})"
        choices[f"{run.draft_id}.{run.version}"] = label
    others = [each.pk for each in drafts if each != draft]
    usual = str(draft.parent_id or others[0]) if draft.parent_id or others else f"{draft.pk}.1"
    sides = request.GET.get("a", usual), request.GET.get("b", str(draft.pk))
    boards = []
    for side in sides:
        board, label = side_of(access, side)
        choices.setdefault(side, label)
        boards.append(board)
    comparison = Comparison(*boards)
    page = page_of(request, comparison.papers.tolist())
    context = {
        "tab": "compare",
        "choices": choices,
        "sides": list(zip("ab", ["From", "To"], sides, strict=True)),
        "headings": [choices[side] for side in sides],
        "comparison": comparison,
        "page": page,
        "rows": comparison.rows(list(page)),
    }
    return render_draft(request, access, draft, board_of(access, draft), "assignment/compare.html", context)


def side_of(access: Access, side: str) -> tuple[Board, str]:
    numbers = whole_numbers(side.split("."))
    if not numbers:
        raise Http404
    draft = draft_or_404(access, numbers[0])
    version = min(numbers[1], draft.version) if len(numbers) > 1 else draft.version
    return history.board_at(access, draft, version), f"{draft.name}, version {version}"
