"""The pages behind a PC member's link."""

from collections.abc import Callable
from http import HTTPStatus

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.bidding import refreshing, services
from apps.bidding.pc_forms import LEVELS, AreasForm, BidForm, LoadRequestForm
from apps.bidding.rows import rows_of
from apps.bidding.selectors import bidder_of
from apps.bidding.sheet import SORTS, Choice, Sheet, distinct_areas
from apps.bidding.visit import Visit
from apps.conferences.access import Refused
from apps.conferences.listing import page_of, typed_words
from apps.profiles import profile_panel
from chairside import Bid
from chairside._arrays import Bools
from chairside._wording import counted

_NEEDY_BELOW_THE_LIST = 5


def _choice(request: HttpRequest) -> Choice:
    filters = {name: request.GET.get(name, "") for name in ("show", "area", "track")}
    return Choice(words=typed_words(request), **filters)


def papers(request: HttpRequest, visit: Visit) -> HttpResponse:
    sheet, choice = Sheet(visit), _choice(request)
    if not visit.may_bid:
        # Until bidding opens, conflicts may be missing, so the list is not for the committee's eyes.
        choice = Choice(words=[], show="bid")
    order, chosen = sheet.ranked(request.GET.get("sort", "")), sheet.chosen(choice)
    page = page_of(request, order[chosen[order]])
    listed = np.asarray(page.object_list)
    is_start = page.number == 1 and choice == Choice(words=[])
    needy = sheet.needy[~np.isin(sheet.needy, listed)][: _NEEDY_BELOW_THE_LIST * is_start]
    rows, listed_ids = rows_of(visit, sheet, np.concatenate([listed, needy])), set(sheet.paper_ids[listed])
    context = {
        "page": page,
        "rows": [row for row in rows if row.id in listed_ids],
        "needy_rows": [row for row in rows if row.id not in listed_ids],
        "sheet": sheet,
        "choice": choice,
        "sorts": SORTS,
        "levels": LEVELS,
        "unconfirmed": int(sheet.unconfirmed.sum()),
        "positive": int((sheet.own >= Bid.WILLING).sum()),
        "refreshing": refreshing.start_if_needed(visit.reviewer),
    }
    return render(request, "pc/papers.html", context)


def _plain(text: str, status: HTTPStatus) -> HttpResponse:
    return HttpResponse(text, content_type="text/plain; charset=utf-8", status=status)


@require_POST
def looked(request: HttpRequest, visit: Visit) -> HttpResponse:
    """The page's script calls this, so that a mail scanner which fetches the link is not taken for a look."""
    services.note_look(visit)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@require_POST
def bid(request: HttpRequest, visit: Visit, paper_id: int) -> HttpResponse:
    paper, form = visit.papers().filter(pk=paper_id).only("conference").first(), BidForm(request.POST)
    if request.POST.get("level") == "conflict":
        # If the paper is hidden already, this is a repeat after a lost reply.
        if paper:
            services.declare_own_conflict(visit, paper)
    elif paper is None:
        return _plain("This paper is no longer on your list.", HTTPStatus.GONE)
    elif not form.is_valid():
        return _plain("That is not a bid.", HTTPStatus.BAD_REQUEST)
    else:
        given = form.cleaned_data
        try:
            services.set_bids(visit, {paper.pk: given["level"]}, {paper.pk: given["suggested"]})
        except Refused as refusal:
            return _plain(str(refusal), HTTPStatus.CONFLICT)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


def _bid_on_many(
    request: HttpRequest,
    visit: Visit,
    sheet: Sheet,
    chosen: Bools,
    level: Callable[[int], int | None],
    replace: bool,
) -> HttpResponse:
    suggested = dict(zip(sheet.paper_ids[chosen].tolist(), sheet.initial[chosen].tolist(), strict=True))
    try:
        services.set_bids(
            visit, {paper: level(suggested[paper]) for paper in suggested}, suggested, replace=replace
        )
    except Refused as refusal:
        messages.error(request, f"Nothing was saved. {refusal}")
    else:
        messages.success(request, f"Saved for {counted(len(suggested), 'paper')}. Thank you.")
    return redirect(f"{visit.url('bidding:pc_papers')}?{request.GET.urlencode()}")


@require_POST
def confirm_rest(request: HttpRequest, visit: Visit) -> HttpResponse:
    sheet = Sheet(visit)
    return _bid_on_many(request, visit, sheet, sheet.unconfirmed, lambda suggested: suggested, False)


@require_POST
def bid_on_all(request: HttpRequest, visit: Visit) -> HttpResponse:
    """On all papers that the list's filters let through."""
    sheet, form = Sheet(visit), BidForm(request.POST)
    if not form.is_valid():
        return _plain("That is not a bid.", HTTPStatus.BAD_REQUEST)
    level, replace = form.cleaned_data["level"], form.cleaned_data["replace"]
    chosen = sheet.chosen(_choice(request)) & (sheet.untouched | replace)
    return _bid_on_many(request, visit, sheet, chosen, lambda _: level, replace)


def preferences(request: HttpRequest, visit: Visit) -> HttpResponse:
    reviewer, action = visit.reviewer, request.POST.get("action")
    offered = distinct_areas({*Sheet(visit).areas, *reviewer.topics})
    areas = AreasForm(request.POST if action == "areas" else None, offered=offered, own=reviewer.topics)
    load = LoadRequestForm(request.POST if action == "load" else None, reviewer=reviewer)
    if areas.is_valid():
        try:
            services.choose_areas(visit, areas.cleaned_data["areas"])
        except Refused as refusal:
            messages.error(request, f"Nothing was saved. {refusal}")
        else:
            messages.success(request, "Your areas are saved, and your suggestions follow them.")
        return redirect(visit.url("bidding:pc_papers"))
    if load.is_valid() or action == "withdraw":
        given = load.cleaned_data if load.is_bound else {}
        services.ask_for_load(visit, given.get("most"), given.get("note", ""))
        return redirect(request.path)
    return render(
        request, "pc/preferences.html", {"areas": areas, "load": load, "bidder": bidder_of(reviewer)}
    )


def profile(request: HttpRequest, visit: Visit) -> HttpResponse:
    if request.method == "POST":
        refreshing.watch(visit.reviewer)
        profile_panel.handle_post(request, visit.reviewer)
        return redirect(request.path)
    refreshing.start_if_needed(visit.reviewer)
    return render(
        request, "pc/profile.html", profile_panel.panel_context(visit.reviewer, action=request.path)
    )
