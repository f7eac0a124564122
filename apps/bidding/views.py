"""The chair's pages for running the bidding."""

from secrets import token_hex

from django.contrib import messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.bidding import forms, links, mail, progress, services
from apps.bidding.models import Letter, LetterState, Mailing
from apps.bidding.selectors import round_of
from apps.bidding.steps import staleness
from apps.bidding.suggestions import formula_of
from apps.conferences.access import Access, Refused
from apps.conferences.downloads import csv_file
from apps.conferences.listing import list_rows, page_of, searched, sort_order
from apps.conferences.models import Person
from apps.jobs.views import redirect_to_job
from chairside._wording import counted

_TEXTS = {"invitation": forms.INVITATION, "reminder": forms.REMINDER, "assigned": forms.ASSIGNED}
_FAULTS_SHOWN = 50


def overview(request: HttpRequest, access: Access) -> HttpResponse:
    round_, action = round_of(access.conference), request.POST.get("action")
    dates = forms.RoundForm(request.POST if action in ("open", "save") else None, round_=round_)
    initial = {"counting": round_.counting, "only_for_silent": round_.only_for_silent}
    counting = forms.CountingForm(request.POST if action == "counting" else None, initial=initial)
    if action == "close" or dates.is_valid() or counting.is_valid():
        values = {
            name: value
            for form in (dates, counting)
            if form.is_bound
            for name, value in form.cleaned_data.items()
        }
        if action in ("open", "close"):
            values["is_open"] = action == "open"
        services.change_round(access, **values)
        if action == "open" and round_of(access.conference).is_overdue:
            messages.warning(request, "The deadline has passed, so bidding stays closed. Move the deadline.")
        else:
            done = {"open": "Bidding is open.", "close": "Bidding is closed."}
            messages.success(request, done.get(str(action), "Saved."))
        return redirect(request.path)
    counts = {name: progress.reviewers_in(access, name).count() for name in ("", "uninvited", "unseen")}
    context = {
        "round": round_,
        "formula": formula_of(round_),
        "stale": staleness(access, round_),
        "dates": dates,
        "counting": counting,
        "reviewers": counts[""],
        "invited": counts[""] - counts["uninvited"],
        "looked": counts[""] - counts["unseen"],
        **progress.coverage_of(access)._asdict(),
        "requests": progress.reviewers_in(access, "load").count(),
    }
    return render(request, "bidding/overview.html", context)


def reviewers(request: HttpRequest, access: Access) -> HttpResponse:
    rows, search = progress.reviewer_rows(access, request.GET.get("show", "")), ["key", "name"]
    column, descending = sort_order(request, ["name", "positive", "other"])
    if column == "name":
        page = list_rows(request, rows, search=search, sort={"name": "name", "looked": "bidder__looked_at"})
    else:
        counts = progress.bid_counts(access, positive=column == "positive")
        ids = searched(request, rows, search).order_by("pk").values_list("pk", flat=True)
        page = page_of(request, sorted(ids, key=counts.__getitem__, reverse=descending))
        shown = rows.in_bulk(page.object_list)
        page.object_list = [shown[pk] for pk in page.object_list if pk in shown]
    context = {"page": page, "findings": progress.REVIEWER_GROUPS}
    return render(request, "bidding/reviewers.html", context)


def papers(request: HttpRequest, access: Access) -> HttpResponse:
    page = list_rows(
        request,
        progress.paper_rows(access, request.GET.get("show", "")),
        search=["key", "title", "topics"],
        sort={"positive": "positive", "pinch": "pinch", "id": "pk", "title": "title"},
    )
    return render(request, "bidding/papers.html", {"page": page, "findings": progress.PAPER_GROUPS})


@require_POST
def act_for(request: HttpRequest, access: Access, reviewer_id: int) -> HttpResponse:
    return redirect(links.link_for_chair(access, get_object_or_404(access.reviewers(), pk=reviewer_id)))


@require_POST
def answer_load(request: HttpRequest, access: Access, reviewer_id: int, most: int) -> HttpResponse:
    reviewer, grant = get_object_or_404(access.reviewers(), pk=reviewer_id), "grant" in request.POST
    try:
        services.answer_load_request(access, reviewer, most, grant=grant)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        done = f"{reviewer} gets at most {counted(most, 'paper')} from the next solve."
        messages.success(request, done if grant else f"The request of {reviewer} is declined.")
    return redirect(f"{access.url('bidding:reviewers')}?show=load")


@require_POST
def revoke(request: HttpRequest, access: Access, reviewer_id: int | None = None) -> HttpResponse:
    chosen = access.reviewers() if reviewer_id is None else access.reviewers().filter(pk=reviewer_id)
    messages.success(request, f"Revoked {counted(links.revoke_links(access, chosen), 'link')}.")
    return redirect(access.url("bidding:reviewers"))


def _audience(access: Access, form: forms.AudienceForm) -> QuerySet[Person]:
    if form.cleaned_data["reviewer"] is not None:
        return access.reviewers().filter(pk=form.cleaned_data["reviewer"])
    return progress.reviewers_in(access, form.cleaned_data["to"])


@require_POST
def download_links(request: HttpRequest, access: Access) -> HttpResponse:
    form = forms.AudienceForm(request.POST)
    if not form.is_valid() or not (chosen := _audience(access, form)).exists():
        messages.error(request, "Nobody is in that group.")
        return redirect(access.url("bidding:invite"))
    # The mark at the start makes spreadsheets and mail merges read names as UTF-8.
    content = "\ufeff".encode() + links.links_for_mail_merge(access, chosen, links.site_address(request))
    return csv_file(content, "bidding-links.csv")


def invite(request: HttpRequest, access: Access) -> HttpResponse:
    kind, site = request.GET.get("text", "invitation"), links.site_address(request)
    asked = forms.AudienceForm({"to": "all", "reviewer": request.GET.get("reviewer")})
    one = _audience(access, asked).first() if asked.is_valid() and asked.cleaned_data["reviewer"] else None
    to = {"invitation": "uninvited", "reminder": "silent"}.get(kind, "all")
    to = to if kind == "reminder" or progress.reviewers_in(access, to).exists() else "all"
    initial = {
        **_TEXTS.get(kind, forms.INVITATION),
        "to": to,
        "key": token_hex(32),
        "reviewer": one and one.pk,
    }
    form = forms.MailForm(request.POST or None, initial=initial)
    if form.is_valid():
        texts = {name: form.cleaned_data[name] for name in ("key", "subject", "body")}
        try:
            return redirect_to_job(
                access, mail.start_mailing(access, _audience(access, form), site=site, **texts)
            )
        except Refused as refusal:
            form.add_error(None, str(refusal))
    to_field = form.fields["to"]
    to_field.choices = [  # type: ignore[attr-defined]
        (name, f"{label} ({progress.reviewers_in(access, name).count():,})")
        for name, label in to_field.choices  # type: ignore[attr-defined]
    ]
    mailings = {mailing.pk: {"row": mailing} for mailing in Mailing.objects.order_by("-pk")}
    for pk, state, count in Letter.objects.values_list("mailing", "state").annotate(Count("pk")):
        mailings.get(pk, {})[state] = count
    faults = Letter.objects.filter(state__in=[LetterState.REFUSED, LetterState.UNSURE]).order_by("-pk")
    context = {
        "form": form,
        "kind": kind,
        "one": one,
        "site": site,
        "is_local": links.is_local(site),
        "round": round_of(access.conference),
        "can_send": mail.can_send_mail(),
        "no_address": access.reviewers().filter(addresses=None).count(),
        "mailings": mailings.values(),
        "faults": faults.select_related("reviewer")[:_FAULTS_SHOWN],
    }
    return render(request, "bidding/invite.html", context)


@require_POST
def resume_mailing(request: HttpRequest, access: Access, mailing_id: int) -> HttpResponse:
    try:
        return redirect_to_job(access, mail.resume_mailing(access, get_object_or_404(Mailing, pk=mailing_id)))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(access.url("bidding:invite"))
